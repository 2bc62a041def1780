#include "report/study.h"

#include "base/json.h"
#include "base/memory.h"
#include "report/document.h"
#include "report/html.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Leaves `card` NULL if the folder has none. */
static bool read_card(const char *folder, json_t **card, struct error *error) {
    char *path = format_string(error, "%s/card.json", folder);
    bool ok = path && (access(path, F_OK) != 0 || (*card = object_read(path, error)));
    free(path);
    return ok;
}

static void add_card(struct document *document, const json_t *card) {
    const json_t *stages = value_at(card, "stages"), *points = value_at(card, "points");
    document->section = "Time";
    document_block(document, "stages", "The run's stages");
    document_header(document, "Stage", "Jobs", "Seconds", "Peak MiB", "Tier", "Placement", NULL);
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *stage = json_array_get(stages, i);
        document_row(document, "%s", string_at(stage, "name"));
        document_cell(document, "%.0f", json_number_value(value_at(stage, "jobs")));
        document_cell(document, "%.1f", json_number_value(value_at(stage, "seconds")));
        document_cell(document, "%.0f", json_number_value(value_at(stage, "peak_bytes")) / 0x1p20);
        document_cell(document, "%s", string_at(stage, "isa"));
        document_cell(document, "%s", string_at(stage, "placement"));
    }
    document->section = "Reproducibility card";
    document_block(document, "card", "What this run recorded of itself");
    document_header(document, "Point", "Record", NULL);
    for (size_t i = 0; i < json_array_size(points); i++) {
        document_row(document, "%s", string_at(json_array_get(points, i), "name"));
        document_cell(document, "%s", string_at(json_array_get(points, i), "value"));
    }
    document_prune(document);
}

static void print_contents(const json_t *blocks, FILE *page) {
    const char *previous = "";
    fputs("<nav>\n", page);
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const char *section = string_at(json_array_get(blocks, i), "section");
        if (!strcmp(section, previous))
            continue;
        fputs("<a href=\"#", page);
        html_text(page, section);
        fputs("\">", page);
        html_text(page, section);
        fputs("</a>\n", page);
        previous = section;
    }
    fputs("</nav>\n", page);
}

static void print_findings(const json_t *findings, FILE *page) {
    if (!json_array_size(findings))
        return;
    html_element(page, "h2", "In short");
    fputs("<ul>\n", page);
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (json_is_string(json_array_get(findings, i)))
            html_element(page, "li", "%s", json_string_value(json_array_get(findings, i)));
    }
    fputs("</ul>\n", page);
    html_element(page, "p class=note",
                 "A ± is the standard deviation over seeds. A 95%% interval says how far a score "
                 "could move on other test samples of the same kind. "
                 "Validation scores chose the settings, so they flatter.");
}

/* Sections are the targets of links, so those of two runs must differ. */
static void number_sections(json_t *blocks, int number) {
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        json_t *block = json_array_get(blocks, i);
        json_object_set_new(block, "section",
                            json_sprintf("%s (run %d)", string_at(block, "section"), number));
    }
}

bool study_page_write(const char *folder, int number, FILE *page, struct error *error) {
    json_t *summary = study_summary(folder, error), *card = NULL;
    struct document document = {.blocks = json_array()};
    bool ok = summary && read_card(folder, &card, error);
    if (ok) {
        json_array_extend(document.blocks, value_at(summary, "blocks"));
        json_array_extend(document.blocks, value_at(summary, "timing.blocks"));
        add_card(&document, card);
        if (number > 1) {
            html_element(page, "h1", "Run %d", number);
            number_sections(document.blocks, number);
        }
        print_contents(document.blocks, page);
        if (*string_at(card, "overrides"))
            html_element(page, "p class=warning", "%s", string_at(card, "overrides"));
        print_findings(value_at(summary, "findings"), page);
        ok = document_print(document.blocks, NULL, GRID_HTML, page, error);
    }
    json_decref(document.blocks);
    json_decref(card);
    json_decref(summary);
    return ok;
}

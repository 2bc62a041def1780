#include "graph/classifier.h"

#include <math.h>

#if __has_include(<libsvm/svm.h>)
#include <libsvm/svm.h>
#else
#include <svm.h>
#endif

const double classifier_costs[COST_COUNT] = {1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3};

static void discard_message(const char *message) {
    (void)message;
}

/* LIBSVM reports every fit on standard output, unless it is given somewhere else. */
__attribute__((constructor)) static void silence_library(void) {
    svm_set_print_string_function(discard_message);
}

int classifier_library_version(void) {
    return libsvm_version;
}

/* LIBSVM keeps the columns that it has used, as floats. */
static size_t cache_bytes(size_t train_count) {
    return train_count * (train_count * sizeof(float) + 64);
}

size_t classifier_bytes(size_t train_count, size_t test_count) {
    return (train_count + test_count) * (train_count + 2) * sizeof(struct svm_node) +
           cache_bytes(train_count);
}

/* A row of LIBSVM's precomputed format, with the training graphs numbered from 1. */
static void fill_row(struct svm_node *row, size_t number, const struct gram *gram, size_t graph,
                     struct graph_list train, const double *scales) {
    double own = 1 / sqrt(gram_at(gram, graph, graph));
    row[0] = (struct svm_node){0, (double)number + 1};
    for (size_t j = 0; j < train.count; j++)
        row[j + 1] =
            (struct svm_node){(int)j + 1, gram_at(gram, graph, train.items[j]) * (own * scales[j])};
    row[train.count + 1] = (struct svm_node){-1, 0};
}

bool classifier_load(struct classifier *classifier, const struct gram *gram,
                     const uint32_t *classes, struct graph_list train, struct graph_list test,
                     struct error *error) {
    size_t count = train.count + test.count, width = train.count + 2;
    struct svm_node *nodes =
        buffer_reserve(&classifier->nodes, count * width, sizeof *nodes, error);
    struct svm_node **rows =
        (struct svm_node **)buffer_reserve(&classifier->rows, count, sizeof(void *), error);
    double *targets = buffer_reserve(&classifier->targets, train.count, sizeof *targets, error);
    double *scales = buffer_reserve(&classifier->scales, train.count, sizeof *scales, error);
    classifier->scores =
        buffer_reserve(&classifier->outputs, test.count, sizeof(double) + sizeof(uint32_t), error);
    if (!nodes || !rows || !targets || !scales || !classifier->scores)
        return false;
    classifier->predicted = (void *)(classifier->scores + test.count);
    classifier->train_count = train.count;
    classifier->test_count = test.count;
    /* Every graph has a vertex, so the diagonal is at least 1. */
    for (size_t j = 0; j < train.count; j++) {
        targets[j] = classes[train.items[j]];
        scales[j] = 1 / sqrt(gram_at(gram, train.items[j], train.items[j]));
    }
    for (size_t i = 0; i < count; i++) {
        rows[i] = nodes + i * width;
        fill_row(rows[i], i, gram, i < train.count ? train.items[i] : test.items[i - train.count],
                 train, scales);
    }
    return true;
}

static bool is_unbounded(const struct svm_model *model, double cost) {
    for (int k = 0; k + 1 < model->nr_class; k++) {
        for (int i = 0; i < model->l; i++) {
            if (fabs(model->sv_coef[k][i]) >= cost)
                return false;
        }
    }
    return true;
}

void classifier_fit(struct classifier *classifier, double cost) {
    struct svm_node **rows = (struct svm_node **)classifier->rows.data;
    struct svm_problem problem = {(int)classifier->train_count, classifier->targets.data, rows};
    /* The tolerance and shrinking are svm-train's defaults. */
    struct svm_parameter parameter = {.svm_type = C_SVC,
                                      .kernel_type = PRECOMPUTED,
                                      .cache_size =
                                          (double)cache_bytes(classifier->train_count) / 0x1p20 + 1,
                                      .eps = 1e-3,
                                      .C = cost,
                                      .shrinking = 1};
    struct svm_model *model = svm_train(&problem, &parameter);
    classifier->unbounded = is_unbounded(model, cost);
    for (size_t i = 0; i < classifier->test_count; i++) {
        const struct svm_node *row = rows[classifier->train_count + i];
        double value = 0; /* positive for the class that LIBSVM met first */
        classifier->predicted[i] =
            (uint32_t)(model->nr_class == 2 ? svm_predict_values(model, row, &value)
                                            : svm_predict(model, row));
        classifier->scores[i] = model->label[0] == 1 ? value : -value;
    }
    svm_free_and_destroy_model(&model);
}

void classifier_free(struct classifier *classifier) {
    buffer_free(&classifier->nodes);
    buffer_free(&classifier->rows);
    buffer_free(&classifier->targets);
    buffer_free(&classifier->scales);
    buffer_free(&classifier->outputs);
}

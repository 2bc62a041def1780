#include "report/runs.h"

#include "base/json.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

void put_json(const char *name, json_t *value) {
    char path[4096];
    snprintf(path, sizeof path, "%s", scratch_path(name));
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    struct error error;
    assert_non_null(value);
    assert_ok(object_write(path, value, 0, &error), error);
    json_decref(value);
}

static json_t *make_result(int seed, json_t *classes, json_t *truth, json_t *held_out,
                           json_t *paper) {
    double score = real_at(held_out, "test");
    return json_pack("{ss si ss ss si si so s{sI} so so so s{s[ff]} s{sf}}", "format",
                     "hdlab-result", "version", 1, "method", "hdc", "settings", WINNER, "seed",
                     seed, "epochs", 7, "classes", classes, "samples", "test",
                     (json_int_t)json_array_size(truth), "truth", truth, "held_out", held_out,
                     "paper", paper, "curve", "test", score / 2, score, "timing", "seconds", 1.5);
}

static json_t *accuracy_outcome(int errors) {
    json_t *predicted = json_array();
    for (int i = 0; i < 1000; i++)
        json_array_append_new(predicted, json_integer((i + (i < errors)) % 3));
    return json_pack("{sf so si}", "test", 1 - errors / 1000.0, "predicted", predicted, "epoch", 1);
}

json_t *accuracy_result(int seed, int errors) {
    json_t *perfect = accuracy_outcome(0);
    json_t *result = make_result(seed, json_pack("[sss]", "<b>", "`x`", "\"; system 'y"),
                                 json_incref(value_at(perfect, "predicted")),
                                 accuracy_outcome(errors), accuracy_outcome(errors - 2));
    json_decref(perfect);
    return result;
}

json_t *auc_result(int seed, int missed) {
    json_t *truth = json_array(), *predicted = json_array(), *scores = json_array();
    for (int i = 0; i < 100; i++) {
        int score = i >= 10 ? 0 : i < missed ? -1 : 1;
        json_array_append_new(truth, json_integer(i < 10));
        json_array_append_new(predicted, json_integer(score > 0));
        json_array_append_new(scores, json_integer(score));
    }
    json_t *outcome = json_pack("{sf so so si}", "test", 1 - missed / 10.0, "predicted", predicted,
                                "scores", scores, "epoch", 1);
    return make_result(seed, json_pack("[ss]", "0", "1"), truth, outcome, json_deep_copy(outcome));
}

json_t *without_test(json_t *result, json_t *curve) {
    json_t *outcome = value_at(result, "held_out");
    json_object_set(outcome, "valid", value_at(outcome, "test"));
    json_object_set_new(outcome, "test", json_null());
    json_object_del(result, "paper");
    json_object_set_new(result, "curve", json_pack("{so}", "valid", curve));
    return result;
}

json_t *search_result(const char *strategy, int seed, double reward) {
    return json_pack("{ss si si s{si} s{ss sf s[ff]} s[{sssf}{sssf}] s{s[{sfsf}]}}", "strategy",
                     strategy, "seed", seed, "distinct", 2, "data", "valid", 100, "best", "arch",
                     WINNER, "reward", reward, "scores", reward, reward, "episodes", "arch",
                     "dim=1000,sparsity=10", "reward", 0.5, "arch", WINNER, "reward", reward,
                     "timing", "trials", "reward", reward, "seconds", 0.25);
}

static void put(const char *folder, const char *name, json_t *value) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s.json", folder, name);
    put_json(path, value);
}

static json_t *with_settings(json_t *result, const char *settings) {
    json_object_set_new(result, "settings", json_string(settings));
    return result;
}

static json_t *walk_cell(double accuracy, int repeats, int inner_folds) {
    return json_pack("{sf sf si si si}", "accuracy", accuracy, "sd", 0.012, "repeats", repeats,
                     "folds", 10, "inner_folds", inner_folds);
}

void put_whole_run(const char *folder) {
    put(folder, "clintox/autohdc/search", search_result("controller", 1, 0.99));
    put(folder, "clintox/autohdc/16", auc_result(16, 0));
    put(folder, "clintox/forest/1", auc_result(1, 1));
    put(folder, "clintox/figure1/search", search_result("grid", 1, 0.97));
    put(folder, "clintox/strategies/controller-2", search_result("controller", 2, 0.98));
    put(folder, "clintox/strategies/random-1", search_result("random", 1, 0.98));
    put(folder, "clintox/strategies/random-2", search_result("random", 2, 0.95));
    put(folder, "canonical/autohdc/16", auc_result(16, 8));
    put(folder, "languages/autohdc/16", accuracy_result(16, 10));
    put(folder, "languages/autohdc/17", accuracy_result(17, 12));
    put(folder, "languages/autohdc/18", accuracy_result(18, 14));
    put(folder, "languages/reec/16", accuracy_result(16, 100));
    put(folder, "languages/random-indexing/16", accuracy_result(16, 13));
    put(folder, "languages/extended/16", accuracy_result(16, 5));
    put(folder, "languages/extended-valid/16",
        without_test(accuracy_result(16, 10), json_pack("[f]", 0.99)));
    put(folder, "languages/without-none/16",
        without_test(accuracy_result(16, 10), json_pack("[f]", 0.99)));
    put(folder, "languages/without-margin/16",
        with_settings(without_test(accuracy_result(16, 60), json_pack("[f]", 0.94)), "dim=3000"));
    put(folder, "languages/without-average/16",
        without_test(accuracy_result(16, 10), json_pack("[f]", 0.99)));
    put(folder, "languages/extended-small/16", accuracy_result(16, 9));
    put(folder, "languages/sizes/search", search_result("grid", 1, 0.97));
    put(folder, "walks/MUTAG/ncw", walk_cell(0.881, 10, 5));
    put(folder, "walks/COLLAB/wl", walk_cell(0.79, 1, 3));
}

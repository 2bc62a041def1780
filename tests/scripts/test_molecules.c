#include "support/testing.h"

#define PYTHON "\"${HDLAB_PYTHON:-/usr/bin/python3}\""
#define MOLECULES PYTHON " \"$ROOT/scripts/molecules.py\""

static void need_rdkit(void) {
    skip_unless(PYTHON " -c 'import rdkit'");
}

static void notation_is_made_canonical_and_rejects_are_reported(void **state) {
    (void)state;
    need_rdkit();
    scratch_write("in.csv", "\uFEFFMy molecules\r\n\r\nname; SMILES ;split\r\n"
                            "\"a;\r\nb\";C1=CC=CC=C1;Train\r\n;;\r\n"
                            "ring;C1CC;test\r\nvalence;C(C)(C)(C)(C)C;test\r\nnone;;test\r\n"
                            "broken;CC O;test\r\nodd;CC\u00e9O;test\r\n=1+1; OCC ;valid\r\n");
    struct outcome outcome = shell("gzip in.csv && " MOLECULES " in.csv.gz --keep-split");
    assert_string_equal(outcome.out,
                        "name,SMILES,split\n\"a;\nb\",c1ccccc1,Train\n'=1+1,CCO,valid\n");
    assert_contains(outcome.err, "in.csv.gz, line 7: rejected 'C1CC': not valid SMILES");
    assert_contains(outcome.err, "line 8: rejected 'C(C)(C)(C)(C)C': Explicit valence");
    assert_contains(outcome.err, "2 molecules (1 train, 1 valid, 0 test); 5 rejected");
}

static void a_scaffold_stays_in_one_part(void **state) {
    (void)state;
    need_rdkit();
    assert_string_equal(
        shell_ok("printf '%%s\\n' smiles C1CC1 Cc1ccccc1 OCC c1ccncc1 C1=CC=CC=C1O N CCC O "
                 "Nc1ccccc1 c1ccccc1 | " MOLECULES " - --keep-notation | xargs"),
        "smiles,split C1CC1,test Cc1ccccc1,train OCC,train c1ccncc1,valid C1=CC=CC=C1O,train "
        "N,train CCC,train O,train Nc1ccccc1,train c1ccccc1,train\n");
}

static void molecules_become_graphs(void **state) {
    (void)state;
    need_rdkit();
    scratch_write("in.csv", "smiles,y,split\nCC=O,1.0,train\nCC,NA,test\n[Na+].[Cl-],0,test\n");
    json_t *summary =
        shell_json(MOLECULES " in.csv --keep-split --graphs out/toy --label-column Y --json");
    assert_int_equal(json_integer_value(json_object_get(summary, "molecules")), 3);
    assert_string_equal(shell_ok("for part in A edge_labels graph_indicator node_labels "
                                 "graph_labels graph_split; do xargs <out/toy/toy_$part.txt; done"),
                        "1, 2 2, 1 2, 3 3, 2\n1 1 2 2\n1 1 1 2 2\n6 6 8 11 17\n1 0\ntrain test\n");
}

static void bad_input_leaves_the_earlier_output(void **state) {
    (void)state;
    need_rdkit();
    const char *const cases[][2] = {
        {"id,structure\n1,C\n", "no column 'smiles'; the columns are 'id', 'structure'"},
        {"id,smiles\n1,C\n\xe9,C\n", "line 3: the text is not UTF-8"},
        {"id,smiles\n1,C\n2,3,C\n", "line 3: the row has 3 cells"},
        {"id,smiles\n\"1,C\n2,C\n", "line 2: a quote"},
    };
    scratch_write("out.csv", "earlier");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("in.csv", cases[i][0]);
        struct outcome outcome = shell(MOLECULES " in.csv -o out.csv");
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
    assert_contains(shell(MOLECULES " out.csv -o ./out.csv").err, "would replace the input");
    assert_string_equal(shell_ok("cat out.csv"), "earlier");
}

/* Another RDKit may reject other rows, or see other scaffolds, which is why the split is pinned. */
static void the_pinned_split_is_the_computed_one(void **state) {
    (void)state;
    skip_unless(PYTHON " -c 'import rdkit; assert rdkit.__version__.startswith(\"2022.09\")'");
    shell_ok("cp '%s/clintox.csv' pinned.csv && cut -d , -f 1,2 pinned.csv | " MOLECULES
             " - --keep-notation | cmp - pinned.csv",
             dataset_or_skip("clintox"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(notation_is_made_canonical_and_rejects_are_reported),
        cmocka_unit_test(a_scaffold_stays_in_one_part),
        cmocka_unit_test(molecules_become_graphs),
        cmocka_unit_test(bad_input_leaves_the_earlier_output),
        cmocka_unit_test(the_pinned_split_is_the_computed_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

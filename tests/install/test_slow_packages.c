/* hdlab as users get it: from a git URL with clang, and as a Debian package made from the source
 * archive with gcc. Each is built once in a path with spaces, and its sources are then removed. */
#include "support/testing.h"

#define PREFIX "\"$SCRATCH/a prefix\""
#define PACKAGE_ROOT "\"$SCRATCH/a root\""
#define MAKE "make -j\"$(nproc)\" "
#define DPKG "PATH=\"$PATH:/usr/sbin:/sbin\" dpkg --force-not-root --log=log --root=" PACKAGE_ROOT

static void unpack_sources(const char *folder) {
    shell_ok("make -C \"$ROOT\" dist BUILD=\"$SCRATCH/dist\" && mkdir '%s' && "
             "tar -xzf dist/*.tar.gz --strip-components=1 -C '%s'",
             folder, folder);
}

static void assert_reproduces(const char *prefix, const char *compiler) {
    const char *list = "find . -exec ls -ld --full-time {} + | sort";
    const char *before = shell_ok("cd %s && %s", prefix, list);
    const char *tables = shell_ok("rm -rf home 'any folder' && mkdir home 'any folder' && "
                                  "cd 'any folder' && env -i PATH=/usr/bin:/bin "
                                  "HOME=\"$SCRATCH/home\" HDLAB_NO_INSTALL=1 "
                                  "%s/bin/hdlab-reproduce --sample",
                                  prefix);
    assert_contains(tables, "AutoHDC");
    assert_string_equal(shell_ok("ls -A 'any folder'"), "hdlab-runs\n");
    assert_string_equal(shell_ok("cd home && find . ! -type d ! -path './.cache/*'"), "");
    assert_string_equal(shell_ok("cd %s && %s", prefix, list), before);

    const char *card = shell_ok("cat 'any folder'/hdlab-runs/*/card.json");
    assert_contains(card, compiler);
    assert_contains(card, shell_ok("printf %%s \"$(cat commit)\""));
    assert_contains(shell_ok("%s/bin/hdlab bench --help", prefix), "--filter");
}

static void a_clone_builds_with_clang_and_installs(void **state) {
    (void)state;
    unpack_sources("origin");
    shell_ok("cd origin && rm COMMIT && git init -q && git add -A && git -c user.name=Test "
             "-c user.email=test@example.invalid -c commit.gpgSign=false commit -qm Sources && "
             "git rev-parse HEAD >../commit");
    shell_ok("git clone -q \"file://$SCRATCH/origin\" 'a clone' && cd 'a clone' && " MAKE
             "CC=clang CXX=clang++ install PREFIX=" PREFIX);
    assert_string_equal(shell_ok("git -C 'a clone' status --porcelain"), "");
    shell_ok("rm -rf origin 'a clone'");
}

static void the_installed_clone_reproduces(void **state) {
    (void)state;
    assert_reproduces(PREFIX, "clang");
}

/* pkg-config escapes the spaces in its paths, for a shell that reads them a second time. */
static void compile_example(const char *link_flags) {
    shell_ok("export PKG_CONFIG_PATH=" PREFIX "/lib/pkgconfig && rm -f example && "
             "cp " PREFIX "/share/doc/hdlab/examples/classify.c . && "
             "eval \"clang -std=c11 -Wall -Wextra -pedantic -Werror -o example classify.c "
             "$(pkg-config --cflags hdlab) %s\"",
             link_flags);
}

static void the_example_links_the_shared_library(void **state) {
    (void)state;
    compile_example("$(pkg-config --libs hdlab)");
    assert_contains(shell_ok("objdump -p example"), "libhdlab.so.");
    assert_contains(shell_ok("LD_LIBRARY_PATH=" PREFIX "/lib ./example"), "english");
}

static void the_example_links_the_static_library(void **state) {
    (void)state;
    compile_example("$(pkg-config --static --libs hdlab | sed 's/-lhdlab/-l:libhdlab.a/')");
    assert_int_equal(shell("objdump -p example | grep libhdlab").status, 1);
    assert_contains(shell_ok("./example"), "english");
}

static void the_archive_makes_a_package_that_installs(void **state) {
    (void)state;
    unpack_sources("an archive");
    shell_ok("cd 'an archive' && cut -d ' ' -f 1 COMMIT >../commit && make deb && "
             "mv build/*.deb ../hdlab.deb && cd .. && rm -rf 'an archive'");
    const char *depends = shell_ok("dpkg-deb --field hdlab.deb Depends");
    assert_contains(depends, "libutf8proc");
    assert_contains(depends, "parallel");
    shell_ok("apt-get --simulate install ./hdlab.deb");
    /* The private root has no packages: this system's meet the dependencies. */
    shell_ok("mkdir -p " PACKAGE_ROOT "/var/lib/dpkg && " DPKG " --force-depends -i hdlab.deb");
}

static void the_installed_package_reproduces(void **state) {
    (void)state;
    assert_reproduces(PACKAGE_ROOT "/usr", "gcc");
}

static void the_packaged_library_links_fully_statically(void **state) {
    (void)state;
    shell_ok("ln -s " PACKAGE_ROOT " root && export PKG_CONFIG_SYSROOT_DIR=root "
             "PKG_CONFIG_PATH=\"$(echo root/usr/lib/*/pkgconfig)\" && "
             "gcc -static -o alone root/usr/share/doc/hdlab/examples/classify.c "
             "$(pkg-config --static --cflags --libs hdlab)");
    assert_contains(shell_ok("./alone"), "english");
}

static void removing_the_package_leaves_nothing(void **state) {
    (void)state;
    shell_ok("test -x " PACKAGE_ROOT "/usr/bin/hdlab && " DPKG " --purge hdlab");
    assert_string_equal(shell_ok("cd " PACKAGE_ROOT " && find . ! -type d ! -path './var/*'"), "");
}

int main(void) {
    /* Each test of an installation follows the one that makes it. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_builds_with_clang_and_installs),
        cmocka_unit_test(the_installed_clone_reproduces),
        cmocka_unit_test(the_example_links_the_shared_library),
        cmocka_unit_test(the_example_links_the_static_library),
        cmocka_unit_test(the_archive_makes_a_package_that_installs),
        cmocka_unit_test(the_installed_package_reproduces),
        cmocka_unit_test(the_packaged_library_links_fully_statically),
        cmocka_unit_test(removing_the_package_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

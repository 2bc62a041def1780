#!/usr/bin/env bash
# Times `train` and `predict` on made-up inputs of several shapes, on one thread, and prints a
# Markdown table. Usage: time-shapes.sh HDLAB
set -euo pipefail

hdlab=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
TIMEFORMAT=%R

# write_samples CLASSES SAMPLES LENGTH LETTERS: two words in five are common to all the classes.
# Past 26, the letters are Chinese. The generator is Park and Miller's, which any awk gets exactly.
write_samples() {
    rm -rf "$work/data" && mkdir "$work/data"
    (cd "$work/data" && LC_ALL=C awk -v classes="$1" -v samples="$2" -v size="$3" -v letters="$4" '
        function below(n) { return (state = state * 48271 % 2147483647) % n }
        function letter(c) {
            if (letters <= 26) return sprintf("%c", 97 + c)
            c += 19968
            return sprintf("%c%c%c", 224 + int(c / 4096), 128 + int(c / 64) % 64, 128 + c % 64)
        }
        function make_words(from, to,    w, i) {
            for (w = from; w < to; w++) {
                word[w] = ""
                for (i = count[w] = 2 + below(6); i > 0; i--) word[w] = word[w] letter(below(letters))
            }
        }
        BEGIN {
            state = 1
            make_words(0, 2000)
            for (class = 0; class < classes; class++) {
                make_words(2000, 2300)
                file = class ".txt"
                for (s = 0; s < samples / classes; s++) {
                    for (used = 0; used < size; used += count[w] + 1) {
                        w = below(5) < 2 ? below(2000) : 2000 + below(300)
                        printf "%s ", word[w] >file
                    }
                    print "" >file
                }
                close(file)
            }
        }')
    cat "$work"/data/* >"$work/lines"
}

fastest() {
    for _ in 1 2 3; do
        { time "$hdlab" "$@" --threads 1 --quiet >/dev/null 2>&3; } 3>&2 2>&1 || exit
    done | sort -n | sed -n 1p
}

# row TITLE CLASSES SAMPLES LENGTH LETTERS DIM
row() {
    local train predict
    write_samples "${@:2:4}"
    train=$(fastest train "$work/data" -o "$work/model" --arch "dim=$6")
    predict=$(fastest predict "$work/model" "$work/lines")
    echo "| $1 | $train | $predict |"
}

printf '| input | train, s | predict, s |\n|---|--:|--:|\n'
row "20 classes, 20,000 samples of 100 letters, D 10,000" 20 20000 100 26 10000
head -n 1 "$work/lines" >"$work/line"
one=$(fastest predict "$work/model" "$work/line")
echo "| one line | | $one |"
row "2 classes" 2 20000 100 26 10000
row "200 classes" 200 20000 100 26 10000
row "10 characters a sample" 20 20000 10 26 10000
row "20 samples of 100,000 characters" 20 20 100000 26 10000
row "5,000 different characters" 20 20000 100 5000 10000
row "D 777" 20 20000 100 26 777
row "D 100,000" 20 20000 100 26 100000

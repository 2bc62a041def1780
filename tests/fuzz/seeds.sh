#!/bin/sh
# Usage: seeds.sh TARGET HDLAB FOLDER. Writes a fuzz target's first inputs, all of them valid.
set -eu
target=$1 hdlab=$2 folder=$3

table() {
    printf 'text,label,split\n"a, ""b""",1.0,train\nStra\303\237e,2,train\ne\314\201,2,test\n'
}

case $target in
arch)
    printf 'dim=777,sparsity=10,gram=3,base=binary,encoded=int16,shift=0,op=xor' >"$folder/keys"
    printf 'molehd,margin=30' >"$folder/preset"
    printf 'dim=1000..5000,op=mult/xor,sparsity=5..95:10' >"$folder/choices"
    ;;
data)
    table >"$folder/comma"
    table | gzip >"$folder/gzip"
    printf '\357\273\277Title\r\n\r\nSMILES; Label\r\nCCO;a\r\n;\r\n"c\n1";b\r\n' >"$folder/sheet"
    printf 'label\ttext\rNA\tx\r1\ty\r' >"$folder/tabs"
    printf 'one\ntwo\n\fthree\n\nfour' >"$folder/lines"
    ;;
graph)
    printf '1\n1\n1\n2\n2\n\f1\n-1\n\f1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4\n\f0\n1\n0\n2\n2\n\f' \
        >"$folder/two"
    printf 'train\ntest\n' >>"$folder/two"
    ;;
model)
    table >"$folder/../table.csv"
    for type in binary bipolar int8 int16 int32 int64; do
        "$hdlab" train "$folder/../table.csv" -o "$folder/$type" \
            --arch "dim=19,encoded=$type,resultant=$type" >/dev/null
    done
    ;;
esac

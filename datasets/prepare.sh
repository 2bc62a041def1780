# shellcheck shell=sh disable=SC2154 # fetch.sh sets `here` and `file`.
# How each data set's source becomes its folder; a part of fetch.sh. Each prepare_ function takes
# the source, the folder to fill and a scratch folder. They run where `set -e` has no effect.

# The training files' names, each with the prefix of that language's test files.
LANGUAGES='bul:bg ces:cs dan:da deu:de ell:el eng:en est:et fin:fi fra:fr hun:hu ita:it lav:lv
lit:lt nld:nl pol:pl por:pt ron:ro slk:sk slv:sl spa:es swe:sv'

# What a folder depends on, besides its source. Raise the number when a change here changes one.
recipe() {
    case $1 in
    clintox) echo "1 $(cksum <"$here/clintox-split.txt")" ;;
    *) echo 1 ;;
    esac
}

prepare_clintox() {
    gzip -dc <"$1" >"$3/all.csv" && awk -F , '
        BEGIN { print "smiles,CT_TOX,split" }
        NR == FNR {
            count = /^#/ ? 0 : split($0, words, " ")
            for (i = 2; i <= count; i++) part[words[i]] = words[1]
            next
        }
        FNR > 1 {
            row = FNR - 2
            name = row in part ? part[row] : "train"
            if (name != "rejected") print $1 "," $3 "," name
        }' "$here/clintox-split.txt" "$3/all.csv" >"$2/clintox.csv"
}

# GitHub does not promise the same archive twice, so the digest is that of the prepared files.
prepare_languages() (
    tar -xzf - -C "$3" <"$1" && cd "$3"/*/testing_texts && mkdir "$2/train" "$2/test" || exit
    for language in $LANGUAGES; do
        cat "../training_texts/${language%:*}.txt" >"$2/train/${language%:*}.txt" || exit
        printf '%s\n' "${language#*:}"_*_p.txt | sort -t _ -k 2,2n |
            xargs cat >"$2/test/${language%:*}.txt" || exit
    done
    cat "$2"/train/*.txt "$2"/test/*.txt | verify
)

unpack_zip() {
    have unzip || die "unzip is not installed"
    unzip -q -j "$@"
}

# The source lists the number of graphs; then for each graph "vertices class", and for each of its
# vertices "tag degree neighbours...", numbered from 0 within the graph. The tags are all alike.
prepare_collab() (
    unpack_zip "$1" COLLAB/COLLAB.txt -d "$3" && cd "$2" && awk '
        NR == 1 { next }
        left == 0 {
            left = $1
            for (i = 0; i < left; i++) numbered[i] = (vertex + i + 1) "\n"
            graph++
            print $2 >"COLLAB_graph_labels.txt"
            next
        }
        {
            left--
            from = (++vertex) ", "
            print graph >"COLLAB_graph_indicator.txt"
            for (i = 3; i <= NF; i++) printf "%s%s", from, numbered[$i]
        }' "$3/COLLAB.txt" >COLLAB_A.txt
)

# prepare NAME SOURCE FOLDER SCRATCH
prepare() {
    [ "$1" = languages ] || verify <"$2" || return
    case $1:$file in
    languages:*) prepare_languages "$2" "$3" "$4" ;;
    clintox:*) prepare_clintox "$2" "$3" "$4" ;;
    COLLAB:*) prepare_collab "$2" "$3" "$4" ;;
    *.zip) unpack_zip "$2" -d "$3" ;;
    *) mv "$2" "$3/$file" ;;
    esac
}

"""The kernels' shares of this machine's ceilings: the lowest of each family."""

from collections.abc import Iterator

from common import Hdlab, Row

FAMILIES = {
    "binding": ("xor_bits", "mult_i8"),
    "bundling": ("majority", "bundle_i8"),
    "Hamming": ("hamming", "hamming_many"),
    "dot products": ("dot_i8", "dot_i8_many"),
}


def compare(hdlab: Hdlab) -> Iterator[Row]:
    tiers = [tier for tier in hdlab.machine["isas"] if tier in ("avx2", hdlab.tier)]
    kernels = "|".join(kernel for family in FAMILIES.values() for kernel in family)
    names = f"^({kernels})/({'|'.join(tiers)})/10000/(L1|L2|memory)$"
    found = hdlab.bench("--ceilings", "--filter", names)
    for family, members in FAMILIES.items():
        for place, levels in (("in cache", ("L1", "L2")), ("from memory", ("memory",))):
            # Each kernel counts in the innermost of these levels that holds its operands.
            rows = [
                [found[name] for level in levels if (name := f"{k}/{t}/10000/{level}") in found][:1]
                for k in members
                for t in tiers
            ]
            shared = [row[0] for row in rows if row and "share" in row[0]]
            if shared:
                worst = min(shared, key=lambda row: row["share"])
                ours = f"{worst['kernel']} on {worst['tier']}"
                against = f"the {worst['bound']} ceiling, {worst['variant']}"
                share = 100 * worst["share"]
                yield Row(f"{family} {place}, the lowest share", ours, against, share, 80, unit="%")

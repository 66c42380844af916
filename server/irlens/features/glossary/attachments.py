"""The metadata that an instruction may carry."""

from irlens.features.glossary.entry import section

_OF_LOADS = {
    "noundef": "No bit of the loaded value is undef or poison. If one is, behaviour is undefined.",
    "invariant.load": (
        "This memory holds the same value wherever it can be read, so the load may be moved or repeated freely."
    ),
    "nonnull": "The loaded pointer is not null. If it is, it becomes poison.",
    "align": "The loaded pointer is a multiple of this many bytes. If it is not, it becomes poison.",
    "nontemporal": "The data is not expected to be used again soon, so it need not be cached.",
}
_OWN_SECTION = {
    "range": "Each pair gives the first value allowed and the one after the last. Any other value becomes poison.",
    "prof": "Weights from a profile or from the source, such as __builtin_expect. They guide only optimisation.",
    "tbaa": "The type through which this access goes. Accesses of unrelated types do not overlap.",
    "tbaa.struct": "The offset, size and alias tag of each member that this copy moves.",
    "dereferenceable": "This many bytes can be read from the resulting pointer without trapping.",
    "dereferenceable_or_null": "The resulting pointer is null, or this many bytes can be read from it.",
    "invariant.group": "Loads and stores of this pointer that have this mark all see the same value.",
    "unpredictable": "The processor will not predict this condition, so a branch is best avoided.",
    "fpmath": "The result may be off by this many units in the last place.",
    "callees": "The call goes to one of these functions.",
}
_SCOPES = {
    "alias.scope": "The scopes that this access belongs to. It overlaps no access whose !noalias lists them.",
    "noalias": "This access overlaps none whose !alias.scope, within some domain, is among these scopes.",
}

ATTACHMENTS = {
    **section("metadata", "load-instruction", _OF_LOADS),
    **section("metadata", "{}-metadata", _OWN_SECTION),
    **section("metadata", "noalias-and-alias-scope-metadata", _SCOPES),
    **section(
        "metadata", "llvm-loop", {"llvm.loop": "Names the loop that this branch closes, and what is known of it."}
    ),
}

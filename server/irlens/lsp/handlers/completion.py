"""Completion and signature help."""

from lsprotocol import types

from irlens.features.common.markup import visible
from irlens.features.editing.completion import complete
from irlens.features.editing.signature import signature_at
from irlens.lsp.server import Server, handles

_KINDS = {
    "value": types.CompletionItemKind.Variable,
    "block": types.CompletionItemKind.Reference,
    "function": types.CompletionItemKind.Function,
    "global": types.CompletionItemKind.Variable,
    "type": types.CompletionItemKind.Struct,
    "opcode": types.CompletionItemKind.Keyword,
    "keyword": types.CompletionItemKind.Keyword,
}


@handles(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["%", "@"]))
def completion(server: Server, params: types.CompletionParams) -> types.CompletionList | None:
    document = server.document(params.text_document.uri)
    mapper = server.mapper(document)
    found = complete(document.analyzer, *mapper.from_position(params.position))
    if found is None:
        return None
    typed = mapper.range(found.span)
    shows_details = server.supports("text_document.completion.completion_item.label_details_support")
    # A client that lists no kinds knows those of the protocol's first version.
    known = server.capability("text_document.completion.completion_item_kind.value_set") or ()
    kinds = _KINDS if _KINDS["type"] in known else {**_KINDS, "type": types.CompletionItemKind.Class}
    items = []
    for rank, offer in enumerate(found.offers):
        name = visible(offer.source_name)
        detail = ": ".join(filter(None, (name, offer.detail))) or None
        items.append(
            types.CompletionItem(
                label=offer.text,
                label_details=types.CompletionItemLabelDetails(description=detail)
                if shows_details and detail
                else None,
                kind=kinds[offer.kind],
                detail=detail,
                documentation=offer.documentation or None,
                sort_text=f"{rank:04}",
                filter_text=f"{offer.text} {name}".rstrip(),  # so that `%cells` finds the `%37` that holds them
                text_edit=types.TextEdit(typed, offer.prefix + offer.text),
            )
        )
    return types.CompletionList(is_incomplete=found.is_cut, items=items)


@handles(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(trigger_characters=["(", ","]))
def signature_help(server: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    document = server.document(params.text_document.uri)
    mapper = server.mapper(document)
    found = signature_at(document.analyzer, *mapper.from_position(params.position))
    if found is None:
        return None
    # By offsets where the client takes them, as two parameters may well read the same.
    takes_offsets = server.supports(
        "text_document.signature_help.signature_information.parameter_information.label_offset_support"
    )
    label, parameters = found.prefix, list[types.ParameterInformation]()
    for text in map(visible, found.parameters):
        label += ", " if parameters else ""
        start = mapper.width(label.encode())
        parameters.append(
            types.ParameterInformation((start, start + mapper.width(text.encode())) if takes_offsets else text)
        )
        label += text
    signature = types.SignatureInformation(label + ")", visible(found.documentation) or None, parameters)
    signature.active_parameter = found.active  # Left out, it would be sent as null, which overrides the one below.
    return types.SignatureHelp([signature], active_signature=0, active_parameter=found.active)

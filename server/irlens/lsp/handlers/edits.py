"""Renaming and code actions."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from irlens.checks.ir import numbering
from irlens.features.common.markup import visible
from irlens.features.editing import refactorings, rename
from irlens.lsp.diagnostics import quick_fixes
from irlens.lsp.server import RequestFailed, Server, TextChanged, handles
from irlens.workspace.documents import Document

_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]
_LITERALS = "text_document.code_action.code_action_literal_support"
_APPLY = "irlens.applyEdit"


@handles(types.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(server: Server, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder:
    document = server.document(params.text_document.uri)
    mapper = server.mapper(document)
    try:
        symbol = rename.renamable_at(document.module, *mapper.from_position(params.position))
    except rename.CannotRename as refusal:
        raise RequestFailed(visible(str(refusal))) from None
    return types.PrepareRenamePlaceholder(mapper.range(symbol.span), symbol.name[1:])


@handles(types.TEXT_DOCUMENT_RENAME)
def rename_symbol(server: Server, params: types.RenameParams) -> types.WorkspaceEdit:
    document = server.document(params.text_document.uri)
    line, column = server.mapper(document).from_position(params.position)
    try:
        return server.workspace_edit(document, rename.rename(document.module, line, column, params.new_name))
    except rename.CannotRename as refusal:
        raise RequestFailed(visible(str(refusal))) from None


@handles(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS, resolve_provider=True))
def code_actions(server: Server, params: types.CodeActionParams) -> list[types.CodeAction] | list[types.Command]:
    document = server.document(params.text_document.uri)
    only = params.context.only or [""]

    def is_wanted(kind: types.CodeActionKind) -> bool:
        return any(kind.value.startswith(prefix) for prefix in only)

    report = server.reports.current(document.uri)
    actions = quick_fixes(server, document, report, params.range) if is_wanted(types.CodeActionKind.QuickFix) else []
    if is_wanted(types.CodeActionKind.RefactorRewrite):
        actions += _rewrites(server, document, params.range.start.line, params.context)
    if server.supports(_LITERALS):
        return actions
    can_apply = server.supports("workspace.apply_edit")
    return [types.Command(action.title, _APPLY, arguments=[action.edit]) for action in actions if can_apply]


def _rewrites(
    server: Server, document: Document, line: int, context: types.CodeActionContext
) -> Iterator[types.CodeAction]:
    """Editors ask whenever the cursor moves, so the edit waits until it is chosen, if the client allows that."""
    function = document.module.function_at(line)
    if not (function and function.is_definition):
        return
    # Offered unasked on every line, they would keep the editor's light bulb lit.
    is_unasked = context.trigger_kind == types.CodeActionTriggerKind.Automatic
    is_misnumbered = any(diagnostic.code == numbering.RULE.code for diagnostic in context.diagnostics)
    if is_unasked and not is_misnumbered and line != document.module.line_of(function):
        return
    resolved = server.capability("text_document.code_action.resolve_support.properties") or ()
    is_lazy = "edit" in resolved and server.supports(_LITERALS)
    for refactoring in refactorings.refactorings(document.analyzer, function):
        action = types.CodeAction(refactoring.title, kind=types.CodeActionKind.RefactorRewrite)
        if is_lazy:
            action.data = {"uri": document.uri, "version": document.version, "line": line}
        else:
            action.edit = server.workspace_edit(document, refactoring.edits(document.analyzer, function))
        yield action


@handles(types.CODE_ACTION_RESOLVE)
def resolve(server: Server, action: types.CodeAction) -> types.CodeAction:
    match action.data:
        case None:
            return action
        case {"uri": str(uri), "version": int(version), "line": int(line)} if action.title in refactorings.BY_TITLE:
            document = server.document(uri)
            function = document.module.function_at(line)
            if version != document.version or function is None:
                raise TextChanged()
            action.edit = server.workspace_edit(
                document, refactorings.BY_TITLE[action.title].edits(document.analyzer, function)
            )
            return action
    raise JsonRpcInvalidParams("this is not a code action of irlens")


def offer_commands(server: Server) -> None:
    """A client without code-action literals takes commands, and no options for code actions."""
    if not server.supports(_LITERALS):
        del server.protocol.fm.feature_options[types.TEXT_DOCUMENT_CODE_ACTION]
        server.command(_APPLY)(_apply)


async def _apply(server: Server, edit: types.WorkspaceEdit) -> None:
    await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))

" Takes the place of Neovim's own, which only sets the comment options.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:; commentstring=;\ %s

setlocal winhighlight+=LspInlayHint:llvmHint,Conceal:Type

" The syntax file says what is concealed. A line would still wrap at its whole length.
setlocal conceallevel=2 concealcursor= nowrap

let b:undo_ftplugin = 'setlocal comments< commentstring< conceallevel< concealcursor< wrap< winhighlight-=LspInlayHint:llvmHint,Conceal:Type'

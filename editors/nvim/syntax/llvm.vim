" LLVM IR. Debug records are dimmed and attachments concealed, so that the code stands out.
if exists('b:current_syntax')
  finish
endif

syntax case match
syntax sync maxlines=1

syntax keyword llvmInstruction add addrspacecast alloca and ashr atomicrmw bitcast call cmpxchg extractelement
syntax keyword llvmInstruction extractvalue fadd fcmp fdiv fence fmul fneg fpext fptosi fptoui fptrunc freeze frem fsub
syntax keyword llvmInstruction getelementptr icmp insertelement insertvalue inttoptr load lshr mul or phi ptrtoaddr
syntax keyword llvmInstruction ptrtoint sdiv select sext shl shufflevector sitofp srem store sub trunc udiv uitofp urem
syntax keyword llvmInstruction va_arg xor zext br callbr catchpad catchret catchswitch cleanuppad cleanupret indirectbr
syntax keyword llvmInstruction invoke landingpad resume ret switch unreachable
syntax keyword llvmKeyword alias attributes comdat constant datalayout declare define distinct global ifunc module
syntax keyword llvmKeyword source_filename target triple
syntax keyword llvmType bfloat double float fp128 half label metadata opaque ppc_fp128 ptr token void vscale
syntax keyword llvmType x86_amx x86_fp80 x86_mmx
syntax keyword llvmConstant false none null poison true undef zeroinitializer

" Where two patterns start at the same place, the later one wins.
syntax match llvmKeyword /\<type\>:\@!/
syntax match llvmType /\<i\d\+\>/
syntax match llvmConstant /\<\%(DW_\|DIFlag\|DISPFlag\)\w\+/
syntax match llvmNumber /-\?\<\d\+\%(\.\d*\%([eE][-+]\?\d\+\)\?\)\?/
syntax match llvmNumber /\<[usf]\?0x[KLMHR]\?\x\+\>/
syntax match llvmString /\%(\<c\|!\)\?"[^"]*"\?/
syntax match llvmLocal /%\%("[^"]*"\|[-[:alnum:]_$.]\+\)/
syntax match llvmType /%\%("\%(struct\|class\|union\)\.[^"]*"\|\%(\%(struct\|class\|union\)\.\|_Q\)[-[:alnum:]_$.]\+\)/
syntax match llvmGlobal /[@$]\%("[^"]*"\|[-[:alnum:]_$.]\+\)/
syntax match llvmMetadata /![-[:alnum:]_$.]\+\|#\d\+/
syntax match llvmLabel /^\s*\%("[^"]*"\|[-[:alnum:]_$.]\+\):\ze\s*\%(;\|$\)/
syntax match llvmDebug /\%(,\s*\|\s\)!\h[-[:alnum:]_.]*\s\+!\d\+/ conceal
syntax match llvmDebug /^\s*#dbg_[^;]*/
syntax match llvmDebug /^\s\+\%(tail \)\?call void @llvm\.dbg\.[^;]*/
syntax match llvmComment /;.*/ contains=@Spell
syntax match llvmHint /;>.*/

" A descriptor's type shrinks to `{ rank 2 }`. A concealed item shows one character, so the word takes four of them.
" It starts at the brace, since the keyword `ptr` would win over a match that starts there.
syntax match llvmDescriptor /{ \%(ptr, i64, i32, i8, i8, i8, i8\>\)\@=/ nextgroup=llvmRank1
syntax match llvmRank1 /ptr, / contained conceal cchar=r nextgroup=llvmRank2
syntax match llvmRank2 /i64, / contained conceal cchar=a nextgroup=llvmRank3
syntax match llvmRank3 /i32, / contained conceal cchar=n nextgroup=llvmRank4
syntax match llvmRank4 /i8, i8,/ contained conceal cchar=k nextgroup=llvmRankSpace
syntax match llvmRankSpace / / contained nextgroup=llvmRankZero,llvmRankOpen
syntax match llvmRankZero /i8, i8/ contained conceal cchar=0
syntax match llvmRankOpen /i8, i8, \[\%(\d\+ x \[3 x i64\]\]\)\@=/ contained conceal nextgroup=llvmRankCount
syntax match llvmRankCount /\d\+/ contained nextgroup=llvmRankClose
syntax match llvmRankClose / x \[3 x i64\]\]/ contained conceal
for s:part in ['Rank1', 'Rank2', 'Rank3', 'Rank4', 'RankZero', 'RankOpen', 'RankCount', 'RankClose']
  execute 'highlight default link llvm' .. s:part 'Type'
endfor

highlight default link llvmInstruction Statement
highlight default link llvmKeyword Keyword
highlight default link llvmType Type
highlight default link llvmConstant Constant
highlight default link llvmNumber Number
highlight default link llvmString String
highlight default link llvmLocal Identifier
highlight default link llvmGlobal Function
highlight default link llvmMetadata PreProc
highlight default link llvmLabel Label
highlight default link llvmDebug Comment
highlight default link llvmComment Comment

let b:current_syntax = 'llvm'

; Every form of instruction, type, constant and top-level entity, written the way a person might. LLVM accepts it.
source_filename = "every form.c"
target datalayout = "e-p:64:64-p3:32:32-i64:64-f80:128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl marker"

%pair = type { i32, double }
%"odd name" = type <{ i8,
                      %pair }>
%hidden = type opaque
%0 = type { [2 x <4 x float>], ptr addrspace(3) }

$group = comdat any

@counter = internal thread_local(initialexec) global i32 -7, section ".tdata", align 4
@text = private unnamed_addr constant [5 x i8] c"a;\22\0A\00"
@shared = addrspace(3) global [4 x half] undef, comdat($group)
@elsewhere = external global %hidden
@"caf\C3\A9" = weak_odr global %"odd name" <{ i8 1,
    %pair { i32 2, double 0x3FF8000000000000 } }>, align 1, !note !0
@inside = global ptr getelementptr inbounds (i8, ptr @text, i64 2)
@distance = global i64 sub (i64 ptrtoint (ptr @inside to i64), i64 ptrtoint (ptr @text to i64))
@wide = global { x86_fp80, fp128, bfloat, ppc_fp128 } { x86_fp80 0xKC000A000000000000000, fp128 0xL00000000000000003FFF800000000000, bfloat 0xR3FC0, ppc_fp128 0xM3FF00000000000000000000000000000 }
@ones = externally_initialized global <4 x i16> splat (i16 1)
@target = global ptr blockaddress(@jumps, %far)
@0 = global i1 true
@other = alias i32, ptr @counter
@chosen = ifunc void (), ptr @choose

declare i32 @personality(...)
declare noalias ptr @make(i64 noundef, i64) #0
declare void @take(ptr byval(%pair) align 8, ptr captures(none), ...)
declare void @handle(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))

define ptr @choose() { ret ptr null }

define internal fastcc double @arithmetic(i32, i32 %named, double) "tuned"="yes" {
  add nuw nsw i32 %0, 1
  %4 = udiv exact i32 %3, %named
  %"with space" = or disjoint i32 %4, u0x10
  %less = icmp samesign ult i32 %"with space", 9
  %5 = fneg fast double %1
  %6 = fcmp nnan oeq double %5, 1.5e+00
  %7 = select i1 %6, double %5, double -0.0
  %8 = zext nneg i32 %"named" to i64
  %9 = freeze i64 %8
  br i1 %less, label %10, label %done
  %11 = sitofp i64 %9 to double
  br label %done
done: %result = phi double [ %7, %2 ],
                           [ %11, %10 ]
  ret double %result
}

define void @memory(ptr %p, <2 x i64> %lanes, <vscale x 2 x i32> %scalable)
    align 16
{
entry:
	%slot = alloca %pair, i32 3, align 8
	%far = alloca i8, addrspace(3)
	%field = getelementptr inbounds nuw %pair, ptr %slot,
	    i64 0, i32 1
	%many = getelementptr i32, ptr %p, <2 x i64> %lanes
	%whole = load volatile %pair, ptr %slot, align 8, !note !0
	%part = extractvalue %pair %whole, 1
	%again = insertvalue %pair %whole, double %part, 1
	store atomic i32 1, ptr %p syncscope("agent") release, align 4
	fence acquire
	%swapped = cmpxchg weak ptr %p, i32 1, i32 2 acq_rel monotonic, align 4
	%old = atomicrmw volatile umax ptr %p, i32 1 seq_cst
	%lane = extractelement <2 x i64> %lanes, i32 0
	%set = insertelement <2 x i64> %lanes, i64 %lane, i32 1
	%mixed = shufflevector <2 x i64> %lanes, <2 x i64> poison, <3 x i32> <i32 0, i32 1, i32 poison>
	%equal = icmp eq <vscale x 2 x i32> %scalable, zeroinitializer
	%next = va_arg ptr %p, i32
	tail call void (ptr, ptr, ...) @take(ptr byval(%pair) align 8 %slot,
	    ptr getelementptr (i8, ptr @text, i64 1), float 2.0) [ "deopt"(i32 %next) ]
	%made =
	    call ptr @make(i64 1, i64 2) #0
	%moved = call i32 asm sideeffect "mov $1, $0; nop", "=r,r"(i32 %next)
	ret void
}

define void @jumps(i32 %x, ptr %to) {
  switch i32 %x, label %far [
    i32 0, label %near ; a comment
    i32 1, label %far
  ]
near:
  callbr void asm "", "!i"() to label %on [label %far]
on:
  indirectbr ptr %to, [label %far]
far:
  unreachable
}

define void @unwinds() personality ptr @personality {
  %p = invoke ptr @choose()
          to label %fine unwind label %cleanup
fine:
  ret void
cleanup:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
}

define void @funclets() personality ptr @personality {
  %p = invoke ptr @choose() to label %fine unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %tidy
handler:
  %pad = catchpad within %switch [ptr null, i32 64]
  catchret from %pad to label %fine
tidy:
  %tidying = cleanuppad within none []
  cleanupret from %tidying unwind to caller
fine:
  ret void }

attributes #0 = { nounwind allocsize(0,1) allockind("alloc,zeroed") memory(argmem: read) "alloc-family"="malloc" }

!notes = !{!0, !1, !2}

!0 = !{!"a \22quoted\22, word", i64 8, null, !{}}
  !2 = distinct !{!2,
                  !1}
!1 = !DIBasicType(name: "a, b: (c)", size: 32, encoding: DW_ATE_signed, flags: DIFlagBigEndian | DIFlagArtificial)

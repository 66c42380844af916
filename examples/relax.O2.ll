; ModuleID = 'FIRModule'
source_filename = "FIRModule"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #0

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #1

; Function Attrs: nounwind memory(readwrite, target_mem0: none, target_mem1: none)
define void @relax_(ptr readonly captures(none) %0, ptr readonly captures(none) %1, ptr noalias readonly captures(none) %2) local_unnamed_addr #2 !dbg !6 {
    #dbg_declare(ptr %2, !14, !DIExpression(), !15)
    #dbg_declare(ptr %1, !16, !DIExpression(), !15)
    #dbg_declare(ptr %0, !17, !DIExpression(), !15)
  %.sroa.2.0..sroa_idx = getelementptr inbounds nuw i8, ptr %0, i64 56, !dbg !18
  %.sroa.2.0.copyload = load i64, ptr %.sroa.2.0..sroa_idx, align 1, !dbg !18, !tbaa !19
  %sext = shl i64 %.sroa.2.0.copyload, 32, !dbg !18
  %4 = ashr exact i64 %sext, 32, !dbg !18
  %5 = icmp sgt i64 %4, 0, !dbg !18
  br i1 %5, label %.lr.ph62, label %._crit_edge63, !dbg !18

.lr.ph62:                                         ; preds = %3
  %.sroa.3.0..sroa_idx = getelementptr inbounds nuw i8, ptr %0, i64 64, !dbg !18
  %.sroa.1.0..sroa_idx = getelementptr inbounds nuw i8, ptr %0, i64 48, !dbg !18
  %.sroa.02.0.copyload = load ptr, ptr %0, align 1, !tbaa !19
  %.sroa.5.0..sroa_idx = getelementptr inbounds nuw i8, ptr %0, i64 32
  %.sroa.5.0.copyload = load i64, ptr %.sroa.5.0..sroa_idx, align 1, !tbaa !19
  %.sroa.7.0..sroa_idx = getelementptr inbounds nuw i8, ptr %0, i64 40
  %.sroa.7.0.copyload = load i64, ptr %.sroa.7.0..sroa_idx, align 1, !tbaa !19
  %.sroa.9.0.copyload = load i64, ptr %.sroa.1.0..sroa_idx, align 1, !tbaa !19
  %.sroa.13.0.copyload = load i64, ptr %.sroa.3.0..sroa_idx, align 1, !tbaa !19
  %6 = tail call i64 @llvm.smax.i64(i64 %.sroa.5.0.copyload, i64 0)
  %7 = load double, ptr %2, align 8, !tbaa !23
  %.sroa.020.0.copyload = load ptr, ptr %1, align 1, !tbaa !19
  %.sroa.727.0..sroa_idx = getelementptr inbounds nuw i8, ptr %1, i64 40
  %.sroa.727.0.copyload = load i64, ptr %.sroa.727.0..sroa_idx, align 1, !tbaa !19
  %.sroa.929.0..sroa_idx = getelementptr inbounds nuw i8, ptr %1, i64 48
  %.sroa.929.0.copyload = load i64, ptr %.sroa.929.0..sroa_idx, align 1, !tbaa !19
  %.sroa.1333.0..sroa_idx = getelementptr inbounds nuw i8, ptr %1, i64 64
  %.sroa.1333.0.copyload = load i64, ptr %.sroa.1333.0..sroa_idx, align 1, !tbaa !19
  %8 = shl i64 %6, 3
  %9 = tail call i64 @llvm.smax.i64(i64 %8, i64 1)
  %.not5759 = icmp slt i64 %.sroa.5.0.copyload, 1
  %min.iters.check = icmp slt i64 %.sroa.5.0.copyload, 4
  %ident.check = icmp ne i64 %.sroa.727.0.copyload, 1
  %ident.check65 = icmp ne i64 %.sroa.7.0.copyload, 1
  %10 = or i1 %ident.check, %ident.check65
  %n.vec = and i64 %6, 9223372036854775804
  %11 = and i64 %6, 3
  %12 = or disjoint i64 %n.vec, 1
  %broadcast.splatinsert = insertelement <2 x double> poison, double %7, i64 0
  %broadcast.splat = shufflevector <2 x double> %broadcast.splatinsert, <2 x double> poison, <2 x i32> zeroinitializer
  %cmp.n = icmp eq i64 %.sroa.5.0.copyload, %n.vec
  %xtraiter70 = and i64 %6, 1
  %13 = icmp eq i64 %.sroa.5.0.copyload, 1
  %unroll_iter = and i64 %6, 9223372036854775806
  %lcmp.mod74.not = icmp eq i64 %xtraiter70, 0
  %lcmp.mod75 = icmp ne i64 %xtraiter70, 0
  br label %14, !dbg !18

14:                                               ; preds = %.lr.ph62, %._crit_edge
  %indvars.iv = phi i64 [ 1, %.lr.ph62 ], [ %indvars.iv.next, %._crit_edge ]
    #dbg_value(i64 %indvars.iv, !27, !DIExpression(), !29)
  %15 = sub i64 %indvars.iv, %.sroa.9.0.copyload, !dbg !30
  %16 = mul i64 %15, %.sroa.13.0.copyload, !dbg !30
  %17 = getelementptr i8, ptr %.sroa.02.0.copyload, i64 %16, !dbg !30
  %18 = sub i64 %indvars.iv, %.sroa.929.0.copyload, !dbg !30
  %19 = mul i64 %18, %.sroa.1333.0.copyload, !dbg !30
  %20 = getelementptr i8, ptr %.sroa.020.0.copyload, i64 %19, !dbg !30
  %21 = tail call ptr @malloc(i64 %9), !dbg !30
  br i1 %.not5759, label %._crit_edge, label %.lr.ph.preheader, !dbg !30

.lr.ph.preheader:                                 ; preds = %14
  %brmerge = select i1 %min.iters.check, i1 true, i1 %10, !dbg !30
  br i1 %brmerge, label %.lr.ph.preheader67, label %vector.body, !dbg !30

vector.body:                                      ; preds = %.lr.ph.preheader, %vector.body
  %index = phi i64 [ %index.next, %vector.body ], [ 0, %.lr.ph.preheader ]
  %22 = or disjoint i64 %index, 1, !dbg !30
  %23 = or disjoint i64 %index, 2, !dbg !30
  %24 = or disjoint i64 %index, 3, !dbg !30
  %25 = getelementptr i8, ptr %17, i64 %index, !dbg !30
  %26 = getelementptr i8, ptr %17, i64 %22, !dbg !30
  %27 = getelementptr i8, ptr %17, i64 %23, !dbg !30
  %28 = getelementptr i8, ptr %17, i64 %24, !dbg !30
  %29 = getelementptr i8, ptr %20, i64 %index, !dbg !30
  %30 = getelementptr i8, ptr %20, i64 %22, !dbg !30
  %31 = getelementptr i8, ptr %20, i64 %23, !dbg !30
  %32 = getelementptr i8, ptr %20, i64 %24, !dbg !30
  %33 = load double, ptr %29, align 8, !dbg !30, !tbaa !31
  %34 = load double, ptr %30, align 8, !dbg !30, !tbaa !31
  %35 = insertelement <2 x double> poison, double %33, i64 0
  %36 = insertelement <2 x double> %35, double %34, i64 1
  %37 = load double, ptr %31, align 8, !dbg !30, !tbaa !31
  %38 = load double, ptr %32, align 8, !dbg !30, !tbaa !31
  %39 = insertelement <2 x double> poison, double %37, i64 0
  %40 = insertelement <2 x double> %39, double %38, i64 1
  %41 = fmul contract <2 x double> %broadcast.splat, %36, !dbg !30
  %42 = fmul contract <2 x double> %broadcast.splat, %40, !dbg !30
  %43 = load double, ptr %25, align 8, !dbg !30, !tbaa !31
  %44 = load double, ptr %26, align 8, !dbg !30, !tbaa !31
  %45 = insertelement <2 x double> poison, double %43, i64 0
  %46 = insertelement <2 x double> %45, double %44, i64 1
  %47 = load double, ptr %27, align 8, !dbg !30, !tbaa !31
  %48 = load double, ptr %28, align 8, !dbg !30, !tbaa !31
  %49 = insertelement <2 x double> poison, double %47, i64 0
  %50 = insertelement <2 x double> %49, double %48, i64 1
  %51 = fadd contract <2 x double> %46, %41, !dbg !30
  %52 = fadd contract <2 x double> %50, %42, !dbg !30
  %53 = getelementptr double, ptr %21, i64 %index, !dbg !30
  %54 = getelementptr i8, ptr %53, i64 16, !dbg !30
  store <2 x double> %51, ptr %53, align 8, !dbg !30, !tbaa !33
  store <2 x double> %52, ptr %54, align 8, !dbg !30, !tbaa !33
  %index.next = add nuw i64 %index, 4
  %55 = icmp eq i64 %index.next, %n.vec, !dbg !30
  br i1 %55, label %middle.block, label %vector.body, !dbg !30, !llvm.loop !36

middle.block:                                     ; preds = %vector.body
  br i1 %cmp.n, label %.lr.ph60.preheader, label %.lr.ph.preheader67, !dbg !30

.lr.ph.preheader67:                               ; preds = %.lr.ph.preheader, %middle.block
  %.ph = phi i64 [ %11, %middle.block ], [ %6, %.lr.ph.preheader ]
  %.ph68 = phi i64 [ %12, %middle.block ], [ 1, %.lr.ph.preheader ]
  %xtraiter = and i64 %.ph, 1, !dbg !30
  %lcmp.mod.not = icmp eq i64 %xtraiter, 0, !dbg !30
  br i1 %lcmp.mod.not, label %.lr.ph.prol.loopexit, label %.lr.ph.prol, !dbg !30

.lr.ph.prol:                                      ; preds = %.lr.ph.preheader67
  %56 = add nsw i64 %.ph68, -1, !dbg !30
  %57 = mul nsw i64 %56, %.sroa.7.0.copyload, !dbg !30
  %58 = getelementptr i8, ptr %17, i64 %57, !dbg !30
  %59 = mul nsw i64 %56, %.sroa.727.0.copyload, !dbg !30
  %60 = getelementptr i8, ptr %20, i64 %59, !dbg !30
  %61 = load double, ptr %60, align 8, !dbg !30, !tbaa !31
  %62 = fmul contract double %7, %61, !dbg !30
  %63 = load double, ptr %58, align 8, !dbg !30, !tbaa !31
  %64 = fadd contract double %63, %62, !dbg !30
  %65 = getelementptr double, ptr %21, i64 %56, !dbg !30
  store double %64, ptr %65, align 8, !dbg !30, !tbaa !33
  %66 = add nuw nsw i64 %.ph68, 1, !dbg !30
  %67 = add nsw i64 %.ph, -1, !dbg !30
  br label %.lr.ph.prol.loopexit, !dbg !30

.lr.ph.prol.loopexit:                             ; preds = %.lr.ph.prol, %.lr.ph.preheader67
  %.unr = phi i64 [ %.ph, %.lr.ph.preheader67 ], [ %67, %.lr.ph.prol ]
  %.unr69 = phi i64 [ %.ph68, %.lr.ph.preheader67 ], [ %66, %.lr.ph.prol ]
  %68 = icmp eq i64 %.ph, 1, !dbg !30
  br i1 %68, label %.lr.ph60.preheader, label %.lr.ph, !dbg !30

.lr.ph:                                           ; preds = %.lr.ph.prol.loopexit, %.lr.ph
  %69 = phi i64 [ %91, %.lr.ph ], [ %.unr, %.lr.ph.prol.loopexit ]
  %70 = phi i64 [ %90, %.lr.ph ], [ %.unr69, %.lr.ph.prol.loopexit ]
  %71 = add nsw i64 %70, -1, !dbg !30
  %72 = mul nsw i64 %71, %.sroa.7.0.copyload, !dbg !30
  %73 = getelementptr i8, ptr %17, i64 %72, !dbg !30
  %74 = mul nsw i64 %71, %.sroa.727.0.copyload, !dbg !30
  %75 = getelementptr i8, ptr %20, i64 %74, !dbg !30
  %76 = load double, ptr %75, align 8, !dbg !30, !tbaa !31
  %77 = fmul contract double %7, %76, !dbg !30
  %78 = load double, ptr %73, align 8, !dbg !30, !tbaa !31
  %79 = fadd contract double %78, %77, !dbg !30
  %80 = getelementptr double, ptr %21, i64 %71, !dbg !30
  store double %79, ptr %80, align 8, !dbg !30, !tbaa !33
  %81 = mul nsw i64 %70, %.sroa.7.0.copyload, !dbg !30
  %82 = getelementptr i8, ptr %17, i64 %81, !dbg !30
  %83 = mul nsw i64 %70, %.sroa.727.0.copyload, !dbg !30
  %84 = getelementptr i8, ptr %20, i64 %83, !dbg !30
  %85 = load double, ptr %84, align 8, !dbg !30, !tbaa !31
  %86 = fmul contract double %7, %85, !dbg !30
  %87 = load double, ptr %82, align 8, !dbg !30, !tbaa !31
  %88 = fadd contract double %87, %86, !dbg !30
  %89 = getelementptr double, ptr %21, i64 %70, !dbg !30
  store double %88, ptr %89, align 8, !dbg !30, !tbaa !33
  %90 = add nuw nsw i64 %70, 2, !dbg !30
  %91 = add nsw i64 %69, -2, !dbg !30
  %.not.1 = icmp eq i64 %91, 0, !dbg !30
  br i1 %.not.1, label %.lr.ph60.preheader, label %.lr.ph, !dbg !30, !llvm.loop !39

.lr.ph60.preheader:                               ; preds = %.lr.ph.prol.loopexit, %.lr.ph, %middle.block
  br i1 %13, label %.lr.ph60.epil.preheader, label %.lr.ph60, !dbg !30

.lr.ph60:                                         ; preds = %.lr.ph60.preheader, %.lr.ph60
  %92 = phi i64 [ %102, %.lr.ph60 ], [ 1, %.lr.ph60.preheader ]
  %niter = phi i64 [ %niter.next.1, %.lr.ph60 ], [ 0, %.lr.ph60.preheader ]
  %93 = add nsw i64 %92, -1, !dbg !30
  %94 = getelementptr double, ptr %21, i64 %93, !dbg !30
  %95 = load double, ptr %94, align 8, !dbg !30, !tbaa !33
  %96 = mul nsw i64 %93, %.sroa.7.0.copyload, !dbg !30
  %97 = getelementptr i8, ptr %17, i64 %96, !dbg !30
  store double %95, ptr %97, align 8, !dbg !30, !tbaa !31
  %98 = getelementptr double, ptr %21, i64 %92, !dbg !30
  %99 = load double, ptr %98, align 8, !dbg !30, !tbaa !33
  %100 = mul nsw i64 %92, %.sroa.7.0.copyload, !dbg !30
  %101 = getelementptr i8, ptr %17, i64 %100, !dbg !30
  store double %99, ptr %101, align 8, !dbg !30, !tbaa !31
  %102 = add nuw nsw i64 %92, 2, !dbg !30
  %niter.next.1 = add nuw i64 %niter, 2, !dbg !30
  %niter.ncmp.1 = icmp eq i64 %niter.next.1, %unroll_iter, !dbg !30
  br i1 %niter.ncmp.1, label %._crit_edge.loopexit.unr-lcssa, label %.lr.ph60, !dbg !30

._crit_edge.loopexit.unr-lcssa:                   ; preds = %.lr.ph60
  br i1 %lcmp.mod74.not, label %._crit_edge, label %.lr.ph60.epil.preheader, !dbg !30

.lr.ph60.epil.preheader:                          ; preds = %._crit_edge.loopexit.unr-lcssa, %.lr.ph60.preheader
  %.epil.init73 = phi i64 [ 1, %.lr.ph60.preheader ], [ %102, %._crit_edge.loopexit.unr-lcssa ]
  tail call void @llvm.assume(i1 %lcmp.mod75), !dbg !30
  %103 = add nsw i64 %.epil.init73, -1, !dbg !30
  %104 = getelementptr double, ptr %21, i64 %103, !dbg !30
  %105 = load double, ptr %104, align 8, !dbg !30, !tbaa !33
  %106 = mul nsw i64 %103, %.sroa.7.0.copyload, !dbg !30
  %107 = getelementptr i8, ptr %17, i64 %106, !dbg !30
  store double %105, ptr %107, align 8, !dbg !30, !tbaa !31
  br label %._crit_edge, !dbg !30

._crit_edge:                                      ; preds = %.lr.ph60.epil.preheader, %._crit_edge.loopexit.unr-lcssa, %14
  tail call void @free(ptr %21), !dbg !30
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !30
  %exitcond.not = icmp eq i64 %indvars.iv, %4, !dbg !18
  br i1 %exitcond.not, label %._crit_edge63, label %14, !dbg !18

._crit_edge63:                                    ; preds = %._crit_edge, %3
    #dbg_value(i32 poison, !27, !DIExpression(), !29)
  ret void, !dbg !40
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smax.i64(i64, i64) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #4

attributes #0 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #2 = { nounwind memory(readwrite, target_mem0: none, target_mem1: none) "target-cpu"="x86-64" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

!llvm.dbg.cu = !{!0}
!llvm.ident = !{!2}
!llvm.module.flags = !{!3, !4, !5}

!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !1, producer: "Debian flang version 22.1.8", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!1 = !DIFile(filename: "relax.f90", directory: ".")
!2 = !{!"Debian flang version 22.1.8"}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 8, !"PIC Level", i32 2}
!5 = !{i32 7, !"PIE Level", i32 2}
!6 = distinct !DISubprogram(name: "relax", linkageName: "relax_", scope: !1, file: !1, line: 2, type: !7, scopeLine: 2, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!7 = !DISubroutineType(cc: DW_CC_normal, types: !8)
!8 = !{null, !9, !9, !10}
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !11, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), associated: !DIExpression(DW_OP_push_object_address, DW_OP_deref, DW_OP_lit0, DW_OP_ne))
!10 = !DIBasicType(name: "real(kind=8)", size: 64, encoding: DW_ATE_float)
!11 = !{!12, !13}
!12 = !DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 32, DW_OP_deref), lowerBound: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 24, DW_OP_deref), stride: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 40, DW_OP_deref))
!13 = !DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 56, DW_OP_deref), lowerBound: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 48, DW_OP_deref), stride: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 64, DW_OP_deref))
!14 = !DILocalVariable(name: "dt", arg: 3, scope: !6, file: !1, line: 4, type: !10)
!15 = !DILocation(line: 2, column: 1, scope: !6)
!16 = !DILocalVariable(name: "flux", arg: 2, scope: !6, file: !1, line: 3, type: !9)
!17 = !DILocalVariable(name: "u", arg: 1, scope: !6, file: !1, line: 3, type: !9)
!18 = !DILocation(line: 5, column: 3, scope: !6)
!19 = !{!20, !20, i64 0}
!20 = !{!"descriptor member", !21, i64 0}
!21 = !{!"any access", !22, i64 0}
!22 = !{!"Flang function root _QPrelax"}
!23 = !{!24, !24, i64 0}
!24 = !{!"dummy arg data/_QFrelaxEdt", !25, i64 0}
!25 = !{!"dummy arg data", !26, i64 0}
!26 = !{!"any data access", !21, i64 0}
!27 = !DILocalVariable(name: "j", scope: !6, file: !1, line: 5, type: !28)
!28 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)
!29 = !DILocation(line: 0, scope: !6)
!30 = !DILocation(line: 6, column: 5, scope: !6)
!31 = !{!32, !32, i64 0}
!32 = !{!"target data", !26, i64 0}
!33 = !{!34, !34, i64 0}
!34 = !{!"allocated data/", !35, i64 0}
!35 = !{!"allocated data", !26, i64 0}
!36 = distinct !{!36, !37, !38}
!37 = !{!"llvm.loop.isvectorized", i32 1}
!38 = !{!"llvm.loop.unroll.runtime.disable"}
!39 = distinct !{!39, !37}
!40 = !DILocation(line: 8, column: 1, scope: !6)

; ModuleID = 'grid.c'
source_filename = "grid.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.cell = type { i32, [2 x float], double }

; Function Attrs: mustprogress nofree nounwind willreturn memory(write, argmem: none, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) uwtable
define dso_local noalias noundef ptr @grid_new(i64 noundef %0, i64 noundef %1) local_unnamed_addr #0 !dbg !14 {
    #dbg_value(i64 %0, !38, !DIExpression(), !41)
    #dbg_value(i64 %1, !39, !DIExpression(), !41)
  %3 = tail call noalias dereferenceable_or_null(24) ptr @malloc(i64 noundef 24) #8, !dbg !42
    #dbg_value(ptr %3, !40, !DIExpression(), !41)
  store i64 %0, ptr %3, align 8, !dbg !43, !tbaa !44
  %4 = getelementptr inbounds nuw i8, ptr %3, i64 8, !dbg !49
  store i64 %1, ptr %4, align 8, !dbg !50, !tbaa !51
  %5 = mul nsw i64 %1, %0, !dbg !52
  %6 = tail call noalias ptr @calloc(i64 noundef %5, i64 noundef 24) #9, !dbg !53
  %7 = getelementptr inbounds nuw i8, ptr %3, i64 16, !dbg !54
  store ptr %6, ptr %7, align 8, !dbg !55, !tbaa !56
  ret ptr %3, !dbg !57
}

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare !dbg !58 noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite)
declare !dbg !66 noalias noundef ptr @calloc(i64 noundef, i64 noundef) local_unnamed_addr #2

; Function Attrs: nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local double @total_weight(ptr noundef readonly captures(none) %0) local_unnamed_addr #3 !dbg !69 {
    #dbg_value(ptr %0, !75, !DIExpression(), !79)
    #dbg_value(double 0.000000e+00, !76, !DIExpression(), !79)
    #dbg_value(i64 0, !77, !DIExpression(), !80)
  %2 = load i64, ptr %0, align 8, !tbaa !44
  %3 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %4 = load i64, ptr %3, align 8, !tbaa !51
  %5 = mul nsw i64 %4, %2
  %6 = icmp sgt i64 %5, 0, !dbg !81
  br i1 %6, label %7, label %32, !dbg !83

7:                                                ; preds = %1
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %9 = load ptr, ptr %8, align 8, !tbaa !56
  %10 = and i64 %5, 3, !dbg !84
  %11 = icmp ult i64 %5, 4, !dbg !84
  br i1 %11, label %16, label %12, !dbg !84

12:                                               ; preds = %7
  %13 = and i64 %5, 9223372036854775804, !dbg !83
  br label %34, !dbg !83

14:                                               ; preds = %34
  %15 = icmp eq i64 %10, 0, !dbg !84
  br i1 %15, label %32, label %16, !dbg !84

16:                                               ; preds = %14, %7
  %17 = phi i64 [ 0, %7 ], [ %58, %14 ]
  %18 = phi double [ 0.000000e+00, %7 ], [ %57, %14 ]
  %19 = icmp ne i64 %10, 0, !dbg !85
  tail call void @llvm.assume(i1 %19), !dbg !85
  br label %20, !dbg !85

20:                                               ; preds = %20, %16
  %21 = phi i64 [ %17, %16 ], [ %29, %20 ]
  %22 = phi double [ %18, %16 ], [ %28, %20 ]
  %23 = phi i64 [ 0, %16 ], [ %30, %20 ]
    #dbg_value(i64 %21, !77, !DIExpression(), !80)
    #dbg_value(double %22, !76, !DIExpression(), !79)
  %24 = getelementptr inbounds nuw %struct.cell, ptr %9, i64 %21, !dbg !86
    #dbg_value(ptr %24, !87, !DIExpression(), !94)
  %25 = getelementptr inbounds nuw i8, ptr %24, i64 16, !dbg !96
  %26 = load double, ptr %25, align 8, !dbg !96, !tbaa !97
  %27 = fmul double %26, 9.810000e+00, !dbg !100
  %28 = fadd double %22, %27, !dbg !101
    #dbg_value(double %28, !76, !DIExpression(), !79)
  %29 = add nuw nsw i64 %21, 1, !dbg !102
    #dbg_value(i64 %29, !77, !DIExpression(), !80)
  %30 = add i64 %23, 1, !dbg !103
  %31 = icmp eq i64 %30, %10, !dbg !103
  br i1 %31, label %32, label %20, !dbg !103, !llvm.loop !104

32:                                               ; preds = %14, %20, %1
  %33 = phi double [ 0.000000e+00, %1 ], [ %57, %14 ], [ %28, %20 ], !dbg !79
  ret double %33, !dbg !106

34:                                               ; preds = %34, %12
  %35 = phi i64 [ 0, %12 ], [ %58, %34 ]
  %36 = phi double [ 0.000000e+00, %12 ], [ %57, %34 ]
  %37 = phi i64 [ 0, %12 ], [ %59, %34 ]
    #dbg_value(i64 %35, !77, !DIExpression(), !80)
    #dbg_value(double %36, !76, !DIExpression(), !79)
  %38 = getelementptr inbounds nuw %struct.cell, ptr %9, i64 %35, !dbg !86
    #dbg_value(ptr %38, !87, !DIExpression(), !94)
  %39 = getelementptr inbounds nuw i8, ptr %38, i64 16, !dbg !96
  %40 = load double, ptr %39, align 8, !dbg !96, !tbaa !97
  %41 = fmul double %40, 9.810000e+00, !dbg !107
  %42 = fadd double %36, %41, !dbg !108
    #dbg_value(double %42, !76, !DIExpression(), !79)
    #dbg_value(i64 %35, !77, !DIExpression(DW_OP_constu, 1, DW_OP_or, DW_OP_stack_value), !80)
  %43 = getelementptr inbounds nuw %struct.cell, ptr %9, i64 %35, !dbg !86
    #dbg_value(ptr %43, !87, !DIExpression(DW_OP_plus_uconst, 24, DW_OP_stack_value), !94)
  %44 = getelementptr inbounds nuw i8, ptr %43, i64 40, !dbg !96
  %45 = load double, ptr %44, align 8, !dbg !96, !tbaa !97
  %46 = fmul double %45, 9.810000e+00, !dbg !109
  %47 = fadd double %42, %46, !dbg !110
    #dbg_value(double %47, !76, !DIExpression(), !79)
    #dbg_value(i64 %35, !77, !DIExpression(DW_OP_constu, 2, DW_OP_or, DW_OP_stack_value), !80)
  %48 = getelementptr inbounds nuw %struct.cell, ptr %9, i64 %35, !dbg !86
    #dbg_value(ptr %48, !87, !DIExpression(DW_OP_plus_uconst, 48, DW_OP_stack_value), !94)
  %49 = getelementptr inbounds nuw i8, ptr %48, i64 64, !dbg !96
  %50 = load double, ptr %49, align 8, !dbg !96, !tbaa !97
  %51 = fmul double %50, 9.810000e+00, !dbg !111
  %52 = fadd double %47, %51, !dbg !112
    #dbg_value(double %52, !76, !DIExpression(), !79)
    #dbg_value(i64 %35, !77, !DIExpression(DW_OP_constu, 3, DW_OP_or, DW_OP_stack_value), !80)
  %53 = getelementptr inbounds nuw %struct.cell, ptr %9, i64 %35, !dbg !86
    #dbg_value(ptr %53, !87, !DIExpression(DW_OP_plus_uconst, 72, DW_OP_stack_value), !94)
  %54 = getelementptr inbounds nuw i8, ptr %53, i64 88, !dbg !96
  %55 = load double, ptr %54, align 8, !dbg !96, !tbaa !97
  %56 = fmul double %55, 9.810000e+00, !dbg !113
  %57 = fadd double %52, %56, !dbg !114
    #dbg_value(double %57, !76, !DIExpression(), !79)
  %58 = add nuw nsw i64 %35, 4, !dbg !115
    #dbg_value(i64 %58, !77, !DIExpression(), !80)
  %59 = add i64 %37, 4, !dbg !116
  %60 = icmp eq i64 %59, %13, !dbg !116
  br i1 %60, label %14, label %34, !dbg !116, !llvm.loop !117
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @axpy(i64 noundef %0, double noundef %1, ptr noundef readonly captures(none) %2, ptr noundef captures(none) %3) local_unnamed_addr #4 !dbg !120 {
    #dbg_value(i64 %0, !127, !DIExpression(), !133)
    #dbg_value(double %1, !128, !DIExpression(), !133)
    #dbg_value(ptr %2, !129, !DIExpression(), !133)
    #dbg_value(ptr %3, !130, !DIExpression(), !133)
    #dbg_value(i64 0, !131, !DIExpression(), !134)
  %5 = icmp sgt i64 %0, 0, !dbg !135
  br i1 %5, label %6, label %50, !dbg !137

6:                                                ; preds = %4
  %7 = icmp ult i64 %0, 6, !dbg !138
  br i1 %7, label %35, label %8, !dbg !138

8:                                                ; preds = %6
  %9 = shl i64 %0, 3, !dbg !138
  %10 = getelementptr i8, ptr %3, i64 %9, !dbg !138
  %11 = getelementptr i8, ptr %2, i64 %9, !dbg !138
  %12 = icmp ult ptr %3, %11, !dbg !138
  %13 = icmp ult ptr %2, %10, !dbg !138
  %14 = and i1 %12, %13, !dbg !138
  br i1 %14, label %35, label %15, !dbg !139

15:                                               ; preds = %8
  %16 = and i64 %0, 9223372036854775804
  %17 = insertelement <2 x double> poison, double %1, i64 0
  %18 = shufflevector <2 x double> %17, <2 x double> poison, <2 x i32> zeroinitializer
  br label %19, !dbg !139

19:                                               ; preds = %19, %15
  %20 = phi i64 [ 0, %15 ], [ %31, %19 ], !dbg !139
  %21 = getelementptr inbounds nuw double, ptr %2, i64 %20, !dbg !140
  %22 = getelementptr inbounds nuw i8, ptr %21, i64 16, !dbg !140
  %23 = load <2 x double>, ptr %21, align 8, !dbg !140, !tbaa !141, !alias.scope !142
  %24 = load <2 x double>, ptr %22, align 8, !dbg !140, !tbaa !141, !alias.scope !142
  %25 = getelementptr inbounds nuw double, ptr %3, i64 %20, !dbg !145
  %26 = getelementptr inbounds nuw i8, ptr %25, i64 16, !dbg !146
  %27 = load <2 x double>, ptr %25, align 8, !dbg !146, !tbaa !141, !alias.scope !147, !noalias !142
  %28 = load <2 x double>, ptr %26, align 8, !dbg !146, !tbaa !141, !alias.scope !147, !noalias !142
  %29 = tail call <2 x double> @llvm.fmuladd.v2f64(<2 x double> %18, <2 x double> %23, <2 x double> %27), !dbg !149
  %30 = tail call <2 x double> @llvm.fmuladd.v2f64(<2 x double> %18, <2 x double> %24, <2 x double> %28), !dbg !149
  store <2 x double> %29, ptr %25, align 8, !dbg !150, !tbaa !141, !alias.scope !147, !noalias !142
  store <2 x double> %30, ptr %26, align 8, !dbg !150, !tbaa !141, !alias.scope !147, !noalias !142
  %31 = add nuw i64 %20, 4, !dbg !139
  %32 = icmp eq i64 %31, %16, !dbg !151
  br i1 %32, label %33, label %19, !dbg !151, !llvm.loop !152

33:                                               ; preds = %19
  %34 = icmp eq i64 %0, %16, !dbg !151
  br i1 %34, label %50, label %35, !dbg !151

35:                                               ; preds = %8, %6, %33
  %36 = phi i64 [ 0, %8 ], [ 0, %6 ], [ %16, %33 ]
  %37 = or disjoint i64 %36, 1, !dbg !138
  %38 = and i64 %0, 1, !dbg !138
  %39 = icmp eq i64 %38, 0, !dbg !138
  br i1 %39, label %47, label %40, !dbg !138

40:                                               ; preds = %35
    #dbg_value(i64 poison, !131, !DIExpression(), !134)
  %41 = getelementptr inbounds nuw double, ptr %2, i64 %36, !dbg !140
  %42 = load double, ptr %41, align 8, !dbg !140, !tbaa !141
  %43 = getelementptr inbounds nuw double, ptr %3, i64 %36, !dbg !145
  %44 = load double, ptr %43, align 8, !dbg !146, !tbaa !141
  %45 = tail call double @llvm.fmuladd.f64(double %1, double %42, double %44), !dbg !155
  store double %45, ptr %43, align 8, !dbg !156, !tbaa !141
  %46 = or disjoint i64 %36, 1, !dbg !157
    #dbg_value(i64 %46, !131, !DIExpression(), !134)
  br label %47, !dbg !138

47:                                               ; preds = %40, %35
  %48 = phi i64 [ %36, %35 ], [ %46, %40 ]
  %49 = icmp eq i64 %0, %37, !dbg !138
  br i1 %49, label %50, label %51, !dbg !138

50:                                               ; preds = %47, %51, %33, %4
  ret void, !dbg !158

51:                                               ; preds = %47, %51
  %52 = phi i64 [ %64, %51 ], [ %48, %47 ]
    #dbg_value(i64 %52, !131, !DIExpression(), !134)
  %53 = getelementptr inbounds nuw double, ptr %2, i64 %52, !dbg !140
  %54 = load double, ptr %53, align 8, !dbg !140, !tbaa !141
  %55 = getelementptr inbounds nuw double, ptr %3, i64 %52, !dbg !145
  %56 = load double, ptr %55, align 8, !dbg !146, !tbaa !141
  %57 = tail call double @llvm.fmuladd.f64(double %1, double %54, double %56), !dbg !149
  store double %57, ptr %55, align 8, !dbg !150, !tbaa !141
  %58 = add nuw nsw i64 %52, 1, !dbg !139
    #dbg_value(i64 %58, !131, !DIExpression(), !134)
  %59 = getelementptr inbounds nuw double, ptr %2, i64 %58, !dbg !140
  %60 = load double, ptr %59, align 8, !dbg !140, !tbaa !141
  %61 = getelementptr inbounds nuw double, ptr %3, i64 %58, !dbg !145
  %62 = load double, ptr %61, align 8, !dbg !146, !tbaa !141
  %63 = tail call double @llvm.fmuladd.f64(double %1, double %60, double %62), !dbg !159
  store double %63, ptr %61, align 8, !dbg !160, !tbaa !141
  %64 = add nuw nsw i64 %52, 2, !dbg !161
    #dbg_value(i64 %64, !131, !DIExpression(), !134)
  %65 = icmp eq i64 %64, %0, !dbg !162
  br i1 %65, label %50, label %51, !dbg !163, !llvm.loop !164
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #6

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare <2 x double> @llvm.fmuladd.v2f64(<2 x double>, <2 x double>, <2 x double>) #7

attributes #0 = { mustprogress nofree nounwind willreturn memory(write, argmem: none, inaccessiblemem: readwrite, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #7 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { nounwind allocsize(0) }
attributes #9 = { nounwind allocsize(0,1) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "grid.c", directory: ".", checksumkind: CSK_MD5, checksum: "35113c33b7af347a9f09518091d7bb94")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = distinct !DISubprogram(name: "grid_new", scope: !1, file: !1, line: 16, type: !15, scopeLine: 16, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !37, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{!17, !21, !21}
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!18 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "grid", file: !1, line: 11, size: 192, elements: !19)
!19 = !{!20, !22, !23}
!20 = !DIDerivedType(tag: DW_TAG_member, name: "nx", scope: !18, file: !1, line: 12, baseType: !21, size: 64)
!21 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "ny", scope: !18, file: !1, line: 12, baseType: !21, size: 64, offset: 64)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "cells", scope: !18, file: !1, line: 13, baseType: !24, size: 64, offset: 128)
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!25 = !DIDerivedType(tag: DW_TAG_typedef, name: "cell_t", file: !1, line: 9, baseType: !26)
!26 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "cell", file: !1, line: 5, size: 192, elements: !27)
!27 = !{!28, !30, !35}
!28 = !DIDerivedType(tag: DW_TAG_member, name: "id", scope: !26, file: !1, line: 6, baseType: !29, size: 32)
!29 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!30 = !DIDerivedType(tag: DW_TAG_member, name: "charge", scope: !26, file: !1, line: 7, baseType: !31, size: 64, offset: 32)
!31 = !DICompositeType(tag: DW_TAG_array_type, baseType: !32, size: 64, elements: !33)
!32 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!33 = !{!34}
!34 = !DISubrange(count: 2)
!35 = !DIDerivedType(tag: DW_TAG_member, name: "mass", scope: !26, file: !1, line: 8, baseType: !36, size: 64, offset: 128)
!36 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!37 = !{!38, !39, !40}
!38 = !DILocalVariable(name: "nx", arg: 1, scope: !14, file: !1, line: 16, type: !21)
!39 = !DILocalVariable(name: "ny", arg: 2, scope: !14, file: !1, line: 16, type: !21)
!40 = !DILocalVariable(name: "g", scope: !14, file: !1, line: 17, type: !17)
!41 = !DILocation(line: 0, scope: !14)
!42 = !DILocation(line: 17, column: 20, scope: !14, atomGroup: 1, atomRank: 2)
!43 = !DILocation(line: 18, column: 9, scope: !14, atomGroup: 2, atomRank: 1)
!44 = !{!45, !46, i64 0}
!45 = !{!"grid", !46, i64 0, !46, i64 8, !47, i64 16}
!46 = !{!"long", !12, i64 0}
!47 = !{!"p1 _ZTS4cell", !48, i64 0}
!48 = !{!"any pointer", !12, i64 0}
!49 = !DILocation(line: 19, column: 6, scope: !14)
!50 = !DILocation(line: 19, column: 9, scope: !14, atomGroup: 3, atomRank: 1)
!51 = !{!45, !46, i64 8}
!52 = !DILocation(line: 20, column: 24, scope: !14)
!53 = !DILocation(line: 20, column: 14, scope: !14, atomGroup: 4, atomRank: 2)
!54 = !DILocation(line: 20, column: 6, scope: !14)
!55 = !DILocation(line: 20, column: 12, scope: !14, atomGroup: 4, atomRank: 1)
!56 = !{!45, !47, i64 16}
!57 = !DILocation(line: 21, column: 3, scope: !14, atomGroup: 6, atomRank: 1)
!58 = !DISubprogram(name: "malloc", scope: !59, file: !59, line: 553, type: !60, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!59 = !DIFile(filename: "/usr/include/stdlib.h", directory: "", checksumkind: CSK_MD5, checksum: "4b47dc81a92f1fe77a152c0aac236718")
!60 = !DISubroutineType(types: !61)
!61 = !{!62, !63}
!62 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!63 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !64, line: 18, baseType: !65)
!64 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__stddef_size_t.h", directory: "", checksumkind: CSK_MD5, checksum: "2c44e821a2b1951cde2eb0fb2e656867")
!65 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!66 = !DISubprogram(name: "calloc", scope: !59, file: !59, line: 556, type: !67, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!67 = !DISubroutineType(types: !68)
!68 = !{!62, !63, !63}
!69 = distinct !DISubprogram(name: "total_weight", scope: !1, file: !1, line: 26, type: !70, scopeLine: 26, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !74, keyInstructions: true)
!70 = !DISubroutineType(types: !71)
!71 = !{!36, !72}
!72 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !73, size: 64)
!73 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !18)
!74 = !{!75, !76, !77}
!75 = !DILocalVariable(name: "g", arg: 1, scope: !69, file: !1, line: 26, type: !72)
!76 = !DILocalVariable(name: "total", scope: !69, file: !1, line: 27, type: !36)
!77 = !DILocalVariable(name: "i", scope: !78, file: !1, line: 28, type: !21)
!78 = distinct !DILexicalBlock(scope: !69, file: !1, line: 28, column: 3)
!79 = !DILocation(line: 0, scope: !69)
!80 = !DILocation(line: 0, scope: !78)
!81 = !DILocation(line: 28, column: 22, scope: !82, atomGroup: 10, atomRank: 1)
!82 = distinct !DILexicalBlock(scope: !78, file: !1, line: 28, column: 3)
!83 = !DILocation(line: 28, column: 3, scope: !78, atomGroup: 11, atomRank: 1)
!84 = !DILocation(line: 28, column: 3, scope: !78)
!85 = !DILocation(line: 28, column: 3, scope: !78, atomGroup: 4, atomRank: 1)
!86 = !DILocation(line: 29, column: 22, scope: !82)
!87 = !DILocalVariable(name: "c", arg: 1, scope: !88, file: !1, line: 24, type: !91)
!88 = distinct !DISubprogram(name: "weight", scope: !1, file: !1, line: 24, type: !89, scopeLine: 24, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !93, keyInstructions: true)
!89 = !DISubroutineType(types: !90)
!90 = !{!36, !91}
!91 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !92, size: 64)
!92 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!93 = !{!87}
!94 = !DILocation(line: 0, scope: !88, inlinedAt: !95)
!95 = distinct !DILocation(line: 29, column: 14, scope: !82)
!96 = !DILocation(line: 24, column: 58, scope: !88, inlinedAt: !95)
!97 = !{!98, !99, i64 16}
!98 = !{!"cell", !11, i64 0, !12, i64 4, !99, i64 16}
!99 = !{!"double", !12, i64 0}
!100 = !DILocation(line: 24, column: 53, scope: !88, inlinedAt: !95, atomGroup: 14, atomRank: 2)
!101 = !DILocation(line: 29, column: 11, scope: !82, atomGroup: 15, atomRank: 2)
!102 = !DILocation(line: 28, column: 40, scope: !82, atomGroup: 16, atomRank: 2)
!103 = !DILocation(line: 28, column: 3, scope: !78, atomGroup: 18, atomRank: 1)
!104 = distinct !{!104, !105}
!105 = !{!"llvm.loop.unroll.disable"}
!106 = !DILocation(line: 30, column: 3, scope: !69, atomGroup: 9, atomRank: 1)
!107 = !DILocation(line: 24, column: 53, scope: !88, inlinedAt: !95, atomGroup: 1, atomRank: 2)
!108 = !DILocation(line: 29, column: 11, scope: !82, atomGroup: 5, atomRank: 2)
!109 = !DILocation(line: 24, column: 53, scope: !88, inlinedAt: !95, atomGroup: 19, atomRank: 2)
!110 = !DILocation(line: 29, column: 11, scope: !82, atomGroup: 20, atomRank: 2)
!111 = !DILocation(line: 24, column: 53, scope: !88, inlinedAt: !95, atomGroup: 24, atomRank: 2)
!112 = !DILocation(line: 29, column: 11, scope: !82, atomGroup: 25, atomRank: 2)
!113 = !DILocation(line: 24, column: 53, scope: !88, inlinedAt: !95, atomGroup: 29, atomRank: 2)
!114 = !DILocation(line: 29, column: 11, scope: !82, atomGroup: 30, atomRank: 2)
!115 = !DILocation(line: 28, column: 40, scope: !82, atomGroup: 31, atomRank: 2)
!116 = !DILocation(line: 28, column: 3, scope: !78, atomGroup: 33, atomRank: 1)
!117 = distinct !{!117, !84, !118, !119}
!118 = !DILocation(line: 29, column: 33, scope: !78)
!119 = !{!"llvm.loop.mustprogress"}
!120 = distinct !DISubprogram(name: "axpy", scope: !1, file: !1, line: 33, type: !121, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !126, keyInstructions: true)
!121 = !DISubroutineType(types: !122)
!122 = !{null, !21, !36, !123, !125}
!123 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !124, size: 64)
!124 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !36)
!125 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !36, size: 64)
!126 = !{!127, !128, !129, !130, !131}
!127 = !DILocalVariable(name: "n", arg: 1, scope: !120, file: !1, line: 33, type: !21)
!128 = !DILocalVariable(name: "a", arg: 2, scope: !120, file: !1, line: 33, type: !36)
!129 = !DILocalVariable(name: "x", arg: 3, scope: !120, file: !1, line: 33, type: !123)
!130 = !DILocalVariable(name: "y", arg: 4, scope: !120, file: !1, line: 33, type: !125)
!131 = !DILocalVariable(name: "i", scope: !132, file: !1, line: 34, type: !21)
!132 = distinct !DILexicalBlock(scope: !120, file: !1, line: 34, column: 3)
!133 = !DILocation(line: 0, scope: !120)
!134 = !DILocation(line: 0, scope: !132)
!135 = !DILocation(line: 34, column: 22, scope: !136, atomGroup: 12, atomRank: 1)
!136 = distinct !DILexicalBlock(scope: !132, file: !1, line: 34, column: 3)
!137 = !DILocation(line: 34, column: 3, scope: !132, atomGroup: 13, atomRank: 1)
!138 = !DILocation(line: 34, column: 3, scope: !132)
!139 = !DILocation(line: 34, column: 28, scope: !136, atomGroup: 5, atomRank: 2)
!140 = !DILocation(line: 35, column: 17, scope: !136)
!141 = !{!99, !99, i64 0}
!142 = !{!143}
!143 = distinct !{!143, !144}
!144 = distinct !{!144, !"LVerDomain"}
!145 = !DILocation(line: 35, column: 5, scope: !136)
!146 = !DILocation(line: 35, column: 10, scope: !136)
!147 = !{!148}
!148 = distinct !{!148, !144}
!149 = !DILocation(line: 35, column: 10, scope: !136, atomGroup: 4, atomRank: 2)
!150 = !DILocation(line: 35, column: 10, scope: !136, atomGroup: 4, atomRank: 1)
!151 = !DILocation(line: 34, column: 3, scope: !132, atomGroup: 3, atomRank: 1)
!152 = distinct !{!152, !119, !153, !154}
!153 = !{!"llvm.loop.isvectorized", i32 1}
!154 = !{!"llvm.loop.unroll.runtime.disable"}
!155 = !DILocation(line: 35, column: 10, scope: !136, atomGroup: 34, atomRank: 2)
!156 = !DILocation(line: 35, column: 10, scope: !136, atomGroup: 34, atomRank: 1)
!157 = !DILocation(line: 34, column: 28, scope: !136, atomGroup: 35, atomRank: 2)
!158 = !DILocation(line: 36, column: 1, scope: !120, atomGroup: 7, atomRank: 1)
!159 = !DILocation(line: 35, column: 10, scope: !136, atomGroup: 38, atomRank: 2)
!160 = !DILocation(line: 35, column: 10, scope: !136, atomGroup: 38, atomRank: 1)
!161 = !DILocation(line: 34, column: 28, scope: !136, atomGroup: 39, atomRank: 2)
!162 = !DILocation(line: 34, column: 22, scope: !136, atomGroup: 40, atomRank: 1)
!163 = !DILocation(line: 34, column: 3, scope: !132, atomGroup: 41, atomRank: 1)
!164 = distinct !{!164, !138, !165, !119, !153}
!165 = !DILocation(line: 35, column: 20, scope: !132)

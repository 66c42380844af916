; ModuleID = 'grid.c'
source_filename = "grid.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.grid = type { i64, i64, ptr }
%struct.cell = type { i32, [2 x float], double }

; Function Attrs: noinline nounwind optnone uwtable
define dso_local ptr @grid_new(i64 noundef %0, i64 noundef %1) #0 !dbg !10 {
  %3 = alloca i64, align 8
  %4 = alloca i64, align 8
  %5 = alloca ptr, align 8
  store i64 %0, ptr %3, align 8
    #dbg_declare(ptr %3, !34, !DIExpression(), !35)
  store i64 %1, ptr %4, align 8
    #dbg_declare(ptr %4, !36, !DIExpression(), !37)
    #dbg_declare(ptr %5, !38, !DIExpression(), !39)
  %6 = call noalias ptr @malloc(i64 noundef 24) #4, !dbg !40
  store ptr %6, ptr %5, align 8, !dbg !39
  %7 = load i64, ptr %3, align 8, !dbg !41
  %8 = load ptr, ptr %5, align 8, !dbg !42
  %9 = getelementptr inbounds nuw %struct.grid, ptr %8, i32 0, i32 0, !dbg !43
  store i64 %7, ptr %9, align 8, !dbg !44
  %10 = load i64, ptr %4, align 8, !dbg !45
  %11 = load ptr, ptr %5, align 8, !dbg !46
  %12 = getelementptr inbounds nuw %struct.grid, ptr %11, i32 0, i32 1, !dbg !47
  store i64 %10, ptr %12, align 8, !dbg !48
  %13 = load i64, ptr %3, align 8, !dbg !49
  %14 = load i64, ptr %4, align 8, !dbg !50
  %15 = mul nsw i64 %13, %14, !dbg !51
  %16 = call noalias ptr @calloc(i64 noundef %15, i64 noundef 24) #5, !dbg !52
  %17 = load ptr, ptr %5, align 8, !dbg !53
  %18 = getelementptr inbounds nuw %struct.grid, ptr %17, i32 0, i32 2, !dbg !54
  store ptr %16, ptr %18, align 8, !dbg !55
  %19 = load ptr, ptr %5, align 8, !dbg !56
  ret ptr %19, !dbg !57
}

; Function Attrs: nounwind allocsize(0)
declare noalias ptr @malloc(i64 noundef) #1

; Function Attrs: nounwind allocsize(0,1)
declare noalias ptr @calloc(i64 noundef, i64 noundef) #2

; Function Attrs: noinline nounwind optnone uwtable
define dso_local double @total_weight(ptr noundef %0) #0 !dbg !58 {
  %2 = alloca ptr, align 8
  %3 = alloca double, align 8
  %4 = alloca i64, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !63, !DIExpression(), !64)
    #dbg_declare(ptr %3, !65, !DIExpression(), !66)
  store double 0.000000e+00, ptr %3, align 8, !dbg !66
    #dbg_declare(ptr %4, !67, !DIExpression(), !69)
  store i64 0, ptr %4, align 8, !dbg !69
  br label %5, !dbg !70

5:                                                ; preds = %24, %1
  %6 = load i64, ptr %4, align 8, !dbg !71
  %7 = load ptr, ptr %2, align 8, !dbg !73
  %8 = getelementptr inbounds nuw %struct.grid, ptr %7, i32 0, i32 0, !dbg !74
  %9 = load i64, ptr %8, align 8, !dbg !74
  %10 = load ptr, ptr %2, align 8, !dbg !75
  %11 = getelementptr inbounds nuw %struct.grid, ptr %10, i32 0, i32 1, !dbg !76
  %12 = load i64, ptr %11, align 8, !dbg !76
  %13 = mul nsw i64 %9, %12, !dbg !77
  %14 = icmp slt i64 %6, %13, !dbg !78
  br i1 %14, label %15, label %27, !dbg !79

15:                                               ; preds = %5
  %16 = load ptr, ptr %2, align 8, !dbg !80
  %17 = getelementptr inbounds nuw %struct.grid, ptr %16, i32 0, i32 2, !dbg !81
  %18 = load ptr, ptr %17, align 8, !dbg !81
  %19 = load i64, ptr %4, align 8, !dbg !82
  %20 = getelementptr inbounds %struct.cell, ptr %18, i64 %19, !dbg !80
  %21 = call double @weight(ptr noundef %20), !dbg !83
  %22 = load double, ptr %3, align 8, !dbg !84
  %23 = fadd double %22, %21, !dbg !84
  store double %23, ptr %3, align 8, !dbg !84
  br label %24, !dbg !85

24:                                               ; preds = %15
  %25 = load i64, ptr %4, align 8, !dbg !86
  %26 = add nsw i64 %25, 1, !dbg !86
  store i64 %26, ptr %4, align 8, !dbg !86
  br label %5, !dbg !87, !llvm.loop !88

27:                                               ; preds = %5
  %28 = load double, ptr %3, align 8, !dbg !91
  ret double %28, !dbg !92
}

; Function Attrs: noinline nounwind optnone uwtable
define internal double @weight(ptr noundef %0) #0 !dbg !93 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !98, !DIExpression(), !99)
  %3 = load ptr, ptr %2, align 8, !dbg !100
  %4 = getelementptr inbounds nuw %struct.cell, ptr %3, i32 0, i32 2, !dbg !101
  %5 = load double, ptr %4, align 8, !dbg !101
  %6 = fmul double 9.810000e+00, %5, !dbg !102
  ret double %6, !dbg !103
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @axpy(i64 noundef %0, double noundef %1, ptr noundef %2, ptr noundef %3) #0 !dbg !104 {
  %5 = alloca i64, align 8
  %6 = alloca double, align 8
  %7 = alloca ptr, align 8
  %8 = alloca ptr, align 8
  %9 = alloca i64, align 8
  store i64 %0, ptr %5, align 8
    #dbg_declare(ptr %5, !110, !DIExpression(), !111)
  store double %1, ptr %6, align 8
    #dbg_declare(ptr %6, !112, !DIExpression(), !113)
  store ptr %2, ptr %7, align 8
    #dbg_declare(ptr %7, !114, !DIExpression(), !115)
  store ptr %3, ptr %8, align 8
    #dbg_declare(ptr %8, !116, !DIExpression(), !117)
    #dbg_declare(ptr %9, !118, !DIExpression(), !120)
  store i64 0, ptr %9, align 8, !dbg !120
  br label %10, !dbg !121

10:                                               ; preds = %25, %4
  %11 = load i64, ptr %9, align 8, !dbg !122
  %12 = load i64, ptr %5, align 8, !dbg !124
  %13 = icmp slt i64 %11, %12, !dbg !125
  br i1 %13, label %14, label %28, !dbg !126

14:                                               ; preds = %10
  %15 = load double, ptr %6, align 8, !dbg !127
  %16 = load ptr, ptr %7, align 8, !dbg !128
  %17 = load i64, ptr %9, align 8, !dbg !129
  %18 = getelementptr inbounds double, ptr %16, i64 %17, !dbg !128
  %19 = load double, ptr %18, align 8, !dbg !128
  %20 = load ptr, ptr %8, align 8, !dbg !130
  %21 = load i64, ptr %9, align 8, !dbg !131
  %22 = getelementptr inbounds double, ptr %20, i64 %21, !dbg !130
  %23 = load double, ptr %22, align 8, !dbg !132
  %24 = call double @llvm.fmuladd.f64(double %15, double %19, double %23), !dbg !132
  store double %24, ptr %22, align 8, !dbg !132
  br label %25, !dbg !130

25:                                               ; preds = %14
  %26 = load i64, ptr %9, align 8, !dbg !133
  %27 = add nsw i64 %26, 1, !dbg !133
  store i64 %27, ptr %9, align 8, !dbg !133
  br label %10, !dbg !134, !llvm.loop !135

28:                                               ; preds = %10
  ret void, !dbg !137
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #3

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind allocsize(0) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind allocsize(0,1) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nounwind allocsize(0) }
attributes #5 = { nounwind allocsize(0,1) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "grid.c", directory: ".", checksumkind: CSK_MD5, checksum: "35113c33b7af347a9f09518091d7bb94")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"frame-pointer", i32 2}
!9 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!10 = distinct !DISubprogram(name: "grid_new", scope: !1, file: !1, line: 16, type: !11, scopeLine: 16, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !33)
!11 = !DISubroutineType(types: !12)
!12 = !{!13, !17, !17}
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64)
!14 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "grid", file: !1, line: 11, size: 192, elements: !15)
!15 = !{!16, !18, !19}
!16 = !DIDerivedType(tag: DW_TAG_member, name: "nx", scope: !14, file: !1, line: 12, baseType: !17, size: 64)
!17 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!18 = !DIDerivedType(tag: DW_TAG_member, name: "ny", scope: !14, file: !1, line: 12, baseType: !17, size: 64, offset: 64)
!19 = !DIDerivedType(tag: DW_TAG_member, name: "cells", scope: !14, file: !1, line: 13, baseType: !20, size: 64, offset: 128)
!20 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !21, size: 64)
!21 = !DIDerivedType(tag: DW_TAG_typedef, name: "cell_t", file: !1, line: 9, baseType: !22)
!22 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "cell", file: !1, line: 5, size: 192, elements: !23)
!23 = !{!24, !26, !31}
!24 = !DIDerivedType(tag: DW_TAG_member, name: "id", scope: !22, file: !1, line: 6, baseType: !25, size: 32)
!25 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!26 = !DIDerivedType(tag: DW_TAG_member, name: "charge", scope: !22, file: !1, line: 7, baseType: !27, size: 64, offset: 32)
!27 = !DICompositeType(tag: DW_TAG_array_type, baseType: !28, size: 64, elements: !29)
!28 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!29 = !{!30}
!30 = !DISubrange(count: 2)
!31 = !DIDerivedType(tag: DW_TAG_member, name: "mass", scope: !22, file: !1, line: 8, baseType: !32, size: 64, offset: 128)
!32 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!33 = !{}
!34 = !DILocalVariable(name: "nx", arg: 1, scope: !10, file: !1, line: 16, type: !17)
!35 = !DILocation(line: 16, column: 28, scope: !10)
!36 = !DILocalVariable(name: "ny", arg: 2, scope: !10, file: !1, line: 16, type: !17)
!37 = !DILocation(line: 16, column: 37, scope: !10)
!38 = !DILocalVariable(name: "g", scope: !10, file: !1, line: 17, type: !13)
!39 = !DILocation(line: 17, column: 16, scope: !10)
!40 = !DILocation(line: 17, column: 20, scope: !10)
!41 = !DILocation(line: 18, column: 11, scope: !10)
!42 = !DILocation(line: 18, column: 3, scope: !10)
!43 = !DILocation(line: 18, column: 6, scope: !10)
!44 = !DILocation(line: 18, column: 9, scope: !10)
!45 = !DILocation(line: 19, column: 11, scope: !10)
!46 = !DILocation(line: 19, column: 3, scope: !10)
!47 = !DILocation(line: 19, column: 6, scope: !10)
!48 = !DILocation(line: 19, column: 9, scope: !10)
!49 = !DILocation(line: 20, column: 21, scope: !10)
!50 = !DILocation(line: 20, column: 26, scope: !10)
!51 = !DILocation(line: 20, column: 24, scope: !10)
!52 = !DILocation(line: 20, column: 14, scope: !10)
!53 = !DILocation(line: 20, column: 3, scope: !10)
!54 = !DILocation(line: 20, column: 6, scope: !10)
!55 = !DILocation(line: 20, column: 12, scope: !10)
!56 = !DILocation(line: 21, column: 10, scope: !10)
!57 = !DILocation(line: 21, column: 3, scope: !10)
!58 = distinct !DISubprogram(name: "total_weight", scope: !1, file: !1, line: 26, type: !59, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !33)
!59 = !DISubroutineType(types: !60)
!60 = !{!32, !61}
!61 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !62, size: 64)
!62 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !14)
!63 = !DILocalVariable(name: "g", arg: 1, scope: !58, file: !1, line: 26, type: !61)
!64 = !DILocation(line: 26, column: 40, scope: !58)
!65 = !DILocalVariable(name: "total", scope: !58, file: !1, line: 27, type: !32)
!66 = !DILocation(line: 27, column: 10, scope: !58)
!67 = !DILocalVariable(name: "i", scope: !68, file: !1, line: 28, type: !17)
!68 = distinct !DILexicalBlock(scope: !58, file: !1, line: 28, column: 3)
!69 = !DILocation(line: 28, column: 13, scope: !68)
!70 = !DILocation(line: 28, column: 8, scope: !68)
!71 = !DILocation(line: 28, column: 20, scope: !72)
!72 = distinct !DILexicalBlock(scope: !68, file: !1, line: 28, column: 3)
!73 = !DILocation(line: 28, column: 24, scope: !72)
!74 = !DILocation(line: 28, column: 27, scope: !72)
!75 = !DILocation(line: 28, column: 32, scope: !72)
!76 = !DILocation(line: 28, column: 35, scope: !72)
!77 = !DILocation(line: 28, column: 30, scope: !72)
!78 = !DILocation(line: 28, column: 22, scope: !72)
!79 = !DILocation(line: 28, column: 3, scope: !68)
!80 = !DILocation(line: 29, column: 22, scope: !72)
!81 = !DILocation(line: 29, column: 25, scope: !72)
!82 = !DILocation(line: 29, column: 31, scope: !72)
!83 = !DILocation(line: 29, column: 14, scope: !72)
!84 = !DILocation(line: 29, column: 11, scope: !72)
!85 = !DILocation(line: 29, column: 5, scope: !72)
!86 = !DILocation(line: 28, column: 40, scope: !72)
!87 = !DILocation(line: 28, column: 3, scope: !72)
!88 = distinct !{!88, !79, !89, !90}
!89 = !DILocation(line: 29, column: 33, scope: !68)
!90 = !{!"llvm.loop.mustprogress"}
!91 = !DILocation(line: 30, column: 10, scope: !58)
!92 = !DILocation(line: 30, column: 3, scope: !58)
!93 = distinct !DISubprogram(name: "weight", scope: !1, file: !1, line: 24, type: !94, scopeLine: 24, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !0, retainedNodes: !33)
!94 = !DISubroutineType(types: !95)
!95 = !{!32, !96}
!96 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !97, size: 64)
!97 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !21)
!98 = !DILocalVariable(name: "c", arg: 1, scope: !93, file: !1, line: 24, type: !96)
!99 = !DILocation(line: 24, column: 36, scope: !93)
!100 = !DILocation(line: 24, column: 55, scope: !93)
!101 = !DILocation(line: 24, column: 58, scope: !93)
!102 = !DILocation(line: 24, column: 53, scope: !93)
!103 = !DILocation(line: 24, column: 41, scope: !93)
!104 = distinct !DISubprogram(name: "axpy", scope: !1, file: !1, line: 33, type: !105, scopeLine: 33, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !33)
!105 = !DISubroutineType(types: !106)
!106 = !{null, !17, !32, !107, !109}
!107 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !108, size: 64)
!108 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !32)
!109 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !32, size: 64)
!110 = !DILocalVariable(name: "n", arg: 1, scope: !104, file: !1, line: 33, type: !17)
!111 = !DILocation(line: 33, column: 16, scope: !104)
!112 = !DILocalVariable(name: "a", arg: 2, scope: !104, file: !1, line: 33, type: !32)
!113 = !DILocation(line: 33, column: 26, scope: !104)
!114 = !DILocalVariable(name: "x", arg: 3, scope: !104, file: !1, line: 33, type: !107)
!115 = !DILocation(line: 33, column: 43, scope: !104)
!116 = !DILocalVariable(name: "y", arg: 4, scope: !104, file: !1, line: 33, type: !109)
!117 = !DILocation(line: 33, column: 54, scope: !104)
!118 = !DILocalVariable(name: "i", scope: !119, file: !1, line: 34, type: !17)
!119 = distinct !DILexicalBlock(scope: !104, file: !1, line: 34, column: 3)
!120 = !DILocation(line: 34, column: 13, scope: !119)
!121 = !DILocation(line: 34, column: 8, scope: !119)
!122 = !DILocation(line: 34, column: 20, scope: !123)
!123 = distinct !DILexicalBlock(scope: !119, file: !1, line: 34, column: 3)
!124 = !DILocation(line: 34, column: 24, scope: !123)
!125 = !DILocation(line: 34, column: 22, scope: !123)
!126 = !DILocation(line: 34, column: 3, scope: !119)
!127 = !DILocation(line: 35, column: 13, scope: !123)
!128 = !DILocation(line: 35, column: 17, scope: !123)
!129 = !DILocation(line: 35, column: 19, scope: !123)
!130 = !DILocation(line: 35, column: 5, scope: !123)
!131 = !DILocation(line: 35, column: 7, scope: !123)
!132 = !DILocation(line: 35, column: 10, scope: !123)
!133 = !DILocation(line: 34, column: 28, scope: !123)
!134 = !DILocation(line: 34, column: 3, scope: !123)
!135 = distinct !{!135, !126, !136, !90}
!136 = !DILocation(line: 35, column: 20, scope: !119)
!137 = !DILocation(line: 36, column: 1, scope: !104)

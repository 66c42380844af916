; ModuleID = 'halo.c'
source_filename = "halo.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.halo = type { i32, ptr, [64 x float] }

; Function Attrs: noinline nounwind optnone uwtable
define dso_local void @exchange(ptr noundef %0, i32 noundef %1, i32 noundef %2) #0 !dbg !13 {
  %4 = alloca ptr, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store ptr %0, ptr %4, align 8
    #dbg_declare(ptr %4, !30, !DIExpression(), !31)
  store i32 %1, ptr %5, align 4
    #dbg_declare(ptr %5, !32, !DIExpression(), !33)
  store i32 %2, ptr %6, align 4
    #dbg_declare(ptr %6, !34, !DIExpression(), !35)
  %7 = load ptr, ptr %4, align 8, !dbg !36
  %8 = getelementptr inbounds nuw %struct.halo, ptr %7, i32 0, i32 0, !dbg !37
  %9 = load i32, ptr %5, align 4, !dbg !38
  %10 = load i32, ptr %6, align 4, !dbg !39
  %11 = call i32 @MPI_Send(ptr noundef %8, i32 noundef 1, i32 noundef 1275069445, i32 noundef %9, i32 noundef 0, i32 noundef %10), !dbg !40
  %12 = load ptr, ptr %4, align 8, !dbg !41
  %13 = getelementptr inbounds nuw %struct.halo, ptr %12, i32 0, i32 1, !dbg !42
  %14 = load ptr, ptr %13, align 8, !dbg !42
  %15 = load ptr, ptr %4, align 8, !dbg !43
  %16 = getelementptr inbounds nuw %struct.halo, ptr %15, i32 0, i32 0, !dbg !44
  %17 = load i32, ptr %16, align 8, !dbg !44
  %18 = load i32, ptr %5, align 4, !dbg !45
  %19 = load i32, ptr %6, align 4, !dbg !46
  %20 = call i32 @MPI_Send(ptr noundef %14, i32 noundef %17, i32 noundef 1275070475, i32 noundef %18, i32 noundef 1, i32 noundef %19), !dbg !47
  %21 = load ptr, ptr %4, align 8, !dbg !48
  %22 = getelementptr inbounds nuw %struct.halo, ptr %21, i32 0, i32 2, !dbg !49
  %23 = getelementptr inbounds [64 x float], ptr %22, i64 0, i64 0, !dbg !48
  %24 = load i32, ptr %5, align 4, !dbg !50
  %25 = load i32, ptr %6, align 4, !dbg !51
  %26 = call i32 @MPI_Send(ptr noundef %23, i32 noundef 64, i32 noundef 1275070475, i32 noundef %24, i32 noundef 2, i32 noundef %25), !dbg !52
  ret void, !dbg !53
}

declare i32 @MPI_Send(ptr noundef, i32 noundef, i32 noundef, i32 noundef, i32 noundef, i32 noundef) #1

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!5, !6, !7, !8, !9, !10, !11}
!llvm.ident = !{!12}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !2, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "halo.c", directory: ".", checksumkind: CSK_MD5, checksum: "1387271dd222abddb244021d65f41dca")
!2 = !{!3}
!3 = !DIDerivedType(tag: DW_TAG_typedef, name: "MPI_Datatype", file: !1, line: 5, baseType: !4)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !{i32 7, !"Dwarf Version", i32 5}
!6 = !{i32 2, !"Debug Info Version", i32 3}
!7 = !{i32 1, !"wchar_size", i32 4}
!8 = !{i32 8, !"PIC Level", i32 2}
!9 = !{i32 7, !"PIE Level", i32 2}
!10 = !{i32 7, !"uwtable", i32 2}
!11 = !{i32 7, !"frame-pointer", i32 2}
!12 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!13 = distinct !DISubprogram(name: "exchange", scope: !1, file: !1, line: 16, type: !14, scopeLine: 16, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !29)
!14 = !DISubroutineType(types: !15)
!15 = !{null, !16, !4, !28}
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "halo", file: !1, line: 10, size: 2176, elements: !18)
!18 = !{!19, !20, !23}
!19 = !DIDerivedType(tag: DW_TAG_member, name: "width", scope: !17, file: !1, line: 11, baseType: !4, size: 32)
!20 = !DIDerivedType(tag: DW_TAG_member, name: "pressure", scope: !17, file: !1, line: 12, baseType: !21, size: 64, offset: 64)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !22, size: 64)
!22 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "flux", scope: !17, file: !1, line: 13, baseType: !24, size: 2048, offset: 128)
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !25, size: 2048, elements: !26)
!25 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!26 = !{!27}
!27 = !DISubrange(count: 64)
!28 = !DIDerivedType(tag: DW_TAG_typedef, name: "MPI_Comm", file: !1, line: 5, baseType: !4)
!29 = !{}
!30 = !DILocalVariable(name: "h", arg: 1, scope: !13, file: !1, line: 16, type: !16)
!31 = !DILocation(line: 16, column: 28, scope: !13)
!32 = !DILocalVariable(name: "neighbour", arg: 2, scope: !13, file: !1, line: 16, type: !4)
!33 = !DILocation(line: 16, column: 35, scope: !13)
!34 = !DILocalVariable(name: "comm", arg: 3, scope: !13, file: !1, line: 16, type: !28)
!35 = !DILocation(line: 16, column: 55, scope: !13)
!36 = !DILocation(line: 17, column: 13, scope: !13)
!37 = !DILocation(line: 17, column: 16, scope: !13)
!38 = !DILocation(line: 17, column: 35, scope: !13)
!39 = !DILocation(line: 17, column: 49, scope: !13)
!40 = !DILocation(line: 17, column: 3, scope: !13)
!41 = !DILocation(line: 18, column: 12, scope: !13)
!42 = !DILocation(line: 18, column: 15, scope: !13)
!43 = !DILocation(line: 18, column: 25, scope: !13)
!44 = !DILocation(line: 18, column: 28, scope: !13)
!45 = !DILocation(line: 18, column: 47, scope: !13)
!46 = !DILocation(line: 18, column: 61, scope: !13)
!47 = !DILocation(line: 18, column: 3, scope: !13)
!48 = !DILocation(line: 19, column: 12, scope: !13)
!49 = !DILocation(line: 19, column: 15, scope: !13)
!50 = !DILocation(line: 19, column: 37, scope: !13)
!51 = !DILocation(line: 19, column: 51, scope: !13)
!52 = !DILocation(line: 19, column: 3, scope: !13)
!53 = !DILocation(line: 20, column: 1, scope: !13)

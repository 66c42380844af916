; ModuleID = 'FIRModule'
source_filename = "FIRModule"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite)
declare noalias noundef ptr @malloc(i64 noundef) local_unnamed_addr #0

; Function Attrs: mustprogress nofree nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
define void @_QMmeshesPinit(ptr noalias writeonly captures(none) initializes((0, 4), (8, 80)) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2) local_unnamed_addr #1 !dbg !7 {
    #dbg_declare(ptr %0, !21, !DIExpression(), !22)
    #dbg_declare(ptr %1, !23, !DIExpression(), !22)
    #dbg_declare(ptr %2, !24, !DIExpression(), !22)
  %4 = getelementptr i8, ptr %0, i64 8, !dbg !25
  %5 = load i32, ptr %1, align 4, !dbg !25, !tbaa !26
  %6 = add i32 %5, 1, !dbg !25
  %7 = load i32, ptr %2, align 4, !dbg !25, !tbaa !32
  %8 = tail call i32 @llvm.smax.i32(i32 %6, i32 -1), !dbg !25
  %9 = sext i32 %8 to i64, !dbg !25
  %10 = add nsw i64 %9, 1, !dbg !25
  %11 = tail call i32 @llvm.smax.i32(i32 %7, i32 0), !dbg !25
  %12 = zext nneg i32 %11 to i64, !dbg !25
  %13 = shl nuw nsw i64 %10, 3, !dbg !25
  %14 = mul i64 %13, %12, !dbg !25
  %15 = tail call i64 @llvm.smax.i64(i64 %14, i64 1), !dbg !25
  %16 = tail call ptr @malloc(i64 %15), !dbg !25
  %17 = icmp eq i64 %10, 0, !dbg !25
  %18 = zext i1 %17 to i64, !dbg !25
  store ptr %16, ptr %4, align 1, !dbg !25, !tbaa !34
  %.sroa.2.0..sroa_idx = getelementptr i8, ptr %0, i64 16, !dbg !25
  store i64 8, ptr %.sroa.2.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.3.0..sroa_idx = getelementptr i8, ptr %0, i64 24, !dbg !25
  store i32 20240719, ptr %.sroa.3.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.4.0..sroa_idx = getelementptr i8, ptr %0, i64 28, !dbg !25
  store <4 x i8> <i8 2, i8 28, i8 2, i8 0>, ptr %.sroa.4.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.8.0..sroa_idx = getelementptr i8, ptr %0, i64 32, !dbg !25
  store i64 %18, ptr %.sroa.8.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.9.0..sroa_idx = getelementptr i8, ptr %0, i64 40, !dbg !25
  store i64 %10, ptr %.sroa.9.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.10.0..sroa_idx = getelementptr i8, ptr %0, i64 48, !dbg !25
  store i64 8, ptr %.sroa.10.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.11.0..sroa_idx = getelementptr i8, ptr %0, i64 56, !dbg !25
  store i64 1, ptr %.sroa.11.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.12.0..sroa_idx = getelementptr i8, ptr %0, i64 64, !dbg !25
  store i64 %12, ptr %.sroa.12.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  %.sroa.13.0..sroa_idx = getelementptr i8, ptr %0, i64 72, !dbg !25
  store i64 %13, ptr %.sroa.13.0..sroa_idx, align 1, !dbg !25, !tbaa !34
  store i32 0, ptr %0, align 4, !dbg !36, !tbaa !37
  ret void, !dbg !39
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define void @_QMmeshesPshift(ptr noalias readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2) local_unnamed_addr #2 !dbg !40 {
    #dbg_declare(ptr %1, !41, !DIExpression(), !42)
    #dbg_declare(ptr %2, !43, !DIExpression(), !42)
    #dbg_declare(ptr %0, !44, !DIExpression(), !42)
  %4 = getelementptr i8, ptr %0, i64 8, !dbg !45
  %.sroa.0.0.copyload = load ptr, ptr %4, align 1, !dbg !45, !tbaa !46
  %.sroa.21.0..sroa_idx = getelementptr i8, ptr %0, i64 32, !dbg !45
  %.sroa.21.0.copyload = load i64, ptr %.sroa.21.0..sroa_idx, align 1, !dbg !45, !tbaa !46
  %.sroa.3.0..sroa_idx = getelementptr i8, ptr %0, i64 40, !dbg !45
  %.sroa.3.0.copyload = load i64, ptr %.sroa.3.0..sroa_idx, align 1, !dbg !45, !tbaa !46
  %.sroa.5.0..sroa_idx = getelementptr i8, ptr %0, i64 56, !dbg !45
  %.sroa.5.0.copyload = load i64, ptr %.sroa.5.0..sroa_idx, align 1, !dbg !45, !tbaa !46
  %5 = load i32, ptr %1, align 4, !dbg !45, !tbaa !50
  %6 = sext i32 %5 to i64, !dbg !45
  %7 = load i32, ptr %2, align 4, !dbg !45, !tbaa !54
  %8 = sext i32 %7 to i64, !dbg !45
  %9 = sub nsw i64 %6, %.sroa.21.0.copyload, !dbg !45
  %10 = sub nsw i64 %8, %.sroa.5.0.copyload, !dbg !45
  %11 = mul nsw i64 %10, %.sroa.3.0.copyload, !dbg !45
  %12 = getelementptr double, ptr %.sroa.0.0.copyload, i64 %11, !dbg !45
  %13 = getelementptr double, ptr %12, i64 %9, !dbg !45
  %14 = load double, ptr %13, align 8, !dbg !45, !tbaa !56
  %15 = add nsw i32 %7, 1, !dbg !45
  %16 = sext i32 %15 to i64, !dbg !45
  %17 = sub nsw i64 %16, %.sroa.5.0.copyload, !dbg !45
  %18 = mul nsw i64 %17, %.sroa.3.0.copyload, !dbg !45
  %19 = getelementptr double, ptr %.sroa.0.0.copyload, i64 %18, !dbg !45
  %20 = getelementptr double, ptr %19, i64 %9, !dbg !45
  store double %14, ptr %20, align 8, !dbg !45, !tbaa !56
  ret void, !dbg !58
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.smax.i64(i64, i64) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #3

attributes #0 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #1 = { mustprogress nofree nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) "target-cpu"="x86-64" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "target-cpu"="x86-64" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.dbg.cu = !{!4}
!llvm.ident = !{!6}

!0 = !{i32 7, !"openmp", i32 31}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"PIE Level", i32 2}
!4 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !5, producer: "Debian flang version 22.1.8", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug)
!5 = !DIFile(filename: "mesh.f90", directory: ".")
!6 = !{!"Debian flang version 22.1.8"}
!7 = distinct !DISubprogram(name: "init", linkageName: "_QMmeshesPinit", scope: !8, file: !5, line: 8, type: !9, scopeLine: 8, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4)
!8 = !DIModule(scope: !4, name: "meshes", file: !5, line: 7)
!9 = !DISubroutineType(cc: DW_CC_normal, types: !10)
!10 = !{null, !11, !14, !14}
!11 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "mesh", scope: !4, file: !5, line: 3, size: 640, elements: !12)
!12 = !{!13, !15}
!13 = !DIDerivedType(tag: DW_TAG_member, name: "step", baseType: !14, size: 32, align: 32)
!14 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)
!15 = !DIDerivedType(tag: DW_TAG_member, name: "rho", baseType: !16, size: 576, align: 64, offset: 64)
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !17, elements: !18, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), allocated: !DIExpression(DW_OP_push_object_address, DW_OP_deref, DW_OP_lit0, DW_OP_ne))
!17 = !DIBasicType(name: "real(kind=8)", size: 64, encoding: DW_ATE_float)
!18 = !{!19, !20}
!19 = !DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 32, DW_OP_deref), lowerBound: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 24, DW_OP_deref), stride: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 40, DW_OP_deref))
!20 = !DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 56, DW_OP_deref), lowerBound: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 48, DW_OP_deref), stride: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 64, DW_OP_deref))
!21 = !DILocalVariable(name: "m", arg: 1, scope: !7, file: !5, line: 9, type: !11)
!22 = !DILocation(line: 8, column: 3, scope: !7)
!23 = !DILocalVariable(name: "nx", arg: 2, scope: !7, file: !5, line: 10, type: !14)
!24 = !DILocalVariable(name: "ny", arg: 3, scope: !7, file: !5, line: 10, type: !14)
!25 = !DILocation(line: 11, column: 5, scope: !7)
!26 = !{!27, !27, i64 0}
!27 = !{!"dummy arg data/_QMmeshesFinitEnx", !28, i64 0}
!28 = !{!"dummy arg data", !29, i64 0}
!29 = !{!"any data access", !30, i64 0}
!30 = !{!"any access", !31, i64 0}
!31 = !{!"Flang function root _QMmeshesPinit"}
!32 = !{!33, !33, i64 0}
!33 = !{!"dummy arg data/_QMmeshesFinitEny", !28, i64 0}
!34 = !{!35, !35, i64 0}
!35 = !{!"descriptor member", !30, i64 0}
!36 = !DILocation(line: 12, column: 5, scope: !7)
!37 = !{!38, !38, i64 0}
!38 = !{!"dummy arg data/_QMmeshesFinitEm", !28, i64 0}
!39 = !DILocation(line: 13, column: 3, scope: !7)
!40 = distinct !DISubprogram(name: "shift", linkageName: "_QMmeshesPshift", scope: !8, file: !5, line: 15, type: !9, scopeLine: 15, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4)
!41 = !DILocalVariable(name: "i", arg: 2, scope: !40, file: !5, line: 17, type: !14)
!42 = !DILocation(line: 15, column: 3, scope: !40)
!43 = !DILocalVariable(name: "j", arg: 3, scope: !40, file: !5, line: 17, type: !14)
!44 = !DILocalVariable(name: "m", arg: 1, scope: !40, file: !5, line: 16, type: !11)
!45 = !DILocation(line: 18, column: 5, scope: !40)
!46 = !{!47, !47, i64 0}
!47 = !{!"descriptor member", !48, i64 0}
!48 = !{!"any access", !49, i64 0}
!49 = !{!"Flang function root _QMmeshesPshift"}
!50 = !{!51, !51, i64 0}
!51 = !{!"dummy arg data/_QMmeshesFshiftEi", !52, i64 0}
!52 = !{!"dummy arg data", !53, i64 0}
!53 = !{!"any data access", !48, i64 0}
!54 = !{!55, !55, i64 0}
!55 = !{!"dummy arg data/_QMmeshesFshiftEj", !52, i64 0}
!56 = !{!57, !57, i64 0}
!57 = !{!"dummy arg data/_QMmeshesFshiftEm", !52, i64 0}
!58 = !DILocation(line: 19, column: 3, scope: !40)

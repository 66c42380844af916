; ModuleID = 'FIRModule'
source_filename = "FIRModule"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%_QM__fortran_type_infoTcomponent = type { { ptr, i64, i32, i8, i8, i8, i8 }, i8, i8, i8, i8, [4 x i8], i64, %_QM__fortran_type_infoTvalue, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] }, { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]], ptr, [1 x i64] }, %_QM__fortran_builtinsT__builtin_c_ptr }
%_QM__fortran_type_infoTvalue = type { i8, [7 x i8], i64 }
%_QM__fortran_builtinsT__builtin_c_ptr = type { i64 }
%_QM__fortran_type_infoTderivedtype = type { { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] }, { ptr, i64, i32, i8, i8, i8, i8 }, i64, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] }, i32, i8, i8, i8, i8, i8, [3 x i8] }
%_QMmeshesTmesh = type { i32, { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } }

$_QMmeshesEXnXstep = comdat any

$_QMmeshesEXnXrho = comdat any

$_QMmeshesEXnXmesh = comdat any

$_QMmeshesEXcXmesh = comdat any

$_QMmeshesEXdtXmesh = comdat any

$_QQclX2F70726F632F73656C662F6377642F6D6573682E66393000 = comdat any

$_QM__fortran_builtinsEXdtX__builtin_c_funptr = comdat any

$_QM__fortran_builtinsEXnX__builtin_c_funptr = comdat any

$_QM__fortran_builtinsEXcX__builtin_c_funptr = comdat any

$_QM__fortran_builtinsEXnX__address = comdat any

$_QM__fortran_builtinsEXdtX__builtin_c_ptr = comdat any

$_QM__fortran_builtinsEXnX__builtin_c_ptr = comdat any

$_QM__fortran_builtinsEXcX__builtin_c_ptr = comdat any

@_QMmeshesEXnXstep = linkonce_odr constant [4 x i8] c"step", comdat
@_QMmeshesEXnXrho = linkonce_odr constant [3 x i8] c"rho", comdat
@_QMmeshesEXnXmesh = linkonce_odr constant [4 x i8] c"mesh", comdat
@_QMmeshesEXcXmesh = linkonce_odr constant [2 x %_QM__fortran_type_infoTcomponent] [%_QM__fortran_type_infoTcomponent { { ptr, i64, i32, i8, i8, i8, i8 } { ptr @_QMmeshesEXnXstep, i64 4, i32 20240719, i8 0, i8 40, i8 1, i8 0 }, i8 1, i8 0, i8 4, i8 0, [4 x i8] undef, i64 0, %_QM__fortran_type_infoTvalue { i8 1, [7 x i8] undef, i64 0 }, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] } { ptr null, i64 440, i32 20240719, i8 0, i8 42, i8 1, i8 1, ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 2, i8 42, i8 1, i8 1, [2 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16], [3 x i64] [i64 1, i64 0, i64 0]], ptr null, [1 x i64] zeroinitializer }, %_QM__fortran_builtinsT__builtin_c_ptr zeroinitializer }, %_QM__fortran_type_infoTcomponent { { ptr, i64, i32, i8, i8, i8, i8 } { ptr @_QMmeshesEXnXrho, i64 3, i32 20240719, i8 0, i8 40, i8 1, i8 0 }, i8 3, i8 2, i8 8, i8 2, [4 x i8] undef, i64 8, %_QM__fortran_type_infoTvalue { i8 1, [7 x i8] undef, i64 0 }, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] } { ptr null, i64 440, i32 20240719, i8 0, i8 42, i8 1, i8 1, ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 2, i8 42, i8 1, i8 1, [2 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16], [3 x i64] [i64 1, i64 0, i64 0]], ptr null, [1 x i64] zeroinitializer }, %_QM__fortran_builtinsT__builtin_c_ptr zeroinitializer }], comdat
@_QMmeshesEXdtXmesh = linkonce_odr constant %_QM__fortran_type_infoTderivedtype { { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 32, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 32]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8 } { ptr @_QMmeshesEXnXmesh, i64 4, i32 20240719, i8 0, i8 40, i8 1, i8 0 }, i64 80, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] } { ptr null, i64 440, i32 20240719, i8 0, i8 42, i8 1, i8 1, ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] } { ptr null, i64 8, i32 20240719, i8 1, i8 10, i8 1, i8 0, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 8]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] } { ptr null, i64 1, i32 20240719, i8 1, i8 7, i8 1, i8 0, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 1]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr @_QMmeshesEXcXmesh, i64 256, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 0, i64 2, i64 256]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 40, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 40]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16]], ptr null, [1 x i64] zeroinitializer }, i32 0, i8 0, i8 0, i8 0, i8 1, i8 1, [3 x i8] undef }, comdat
@_QQclX2F70726F632F73656C662F6377642F6D6573682E66393000 = linkonce constant [24 x i8] c"/proc/self/cwd/mesh.f90\00", comdat
@_QM__fortran_builtinsEXdtX__builtin_c_funptr = linkonce_odr constant %_QM__fortran_type_infoTderivedtype { { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 32, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 32]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8 } { ptr @_QM__fortran_builtinsEXnX__builtin_c_funptr, i64 18, i32 20240719, i8 0, i8 40, i8 1, i8 0 }, i64 8, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] } { ptr null, i64 440, i32 20240719, i8 0, i8 42, i8 1, i8 1, ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] } { ptr null, i64 8, i32 20240719, i8 1, i8 10, i8 1, i8 0, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 8]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] } { ptr null, i64 1, i32 20240719, i8 1, i8 7, i8 1, i8 0, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 1]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr @_QM__fortran_builtinsEXcX__builtin_c_funptr, i64 256, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 0, i64 1, i64 256]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 40, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 40]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16]], ptr null, [1 x i64] zeroinitializer }, i32 0, i8 0, i8 1, i8 1, i8 1, i8 1, [3 x i8] undef }, comdat
@_QM__fortran_builtinsEXnX__builtin_c_funptr = linkonce_odr constant [18 x i8] c"__builtin_c_funptr", comdat
@_QM__fortran_builtinsEXcX__builtin_c_funptr = linkonce_odr constant [1 x %_QM__fortran_type_infoTcomponent] [%_QM__fortran_type_infoTcomponent { { ptr, i64, i32, i8, i8, i8, i8 } { ptr @_QM__fortran_builtinsEXnX__address, i64 9, i32 20240719, i8 0, i8 40, i8 1, i8 0 }, i8 1, i8 0, i8 8, i8 0, [4 x i8] undef, i64 0, %_QM__fortran_type_infoTvalue { i8 1, [7 x i8] undef, i64 0 }, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] } { ptr null, i64 440, i32 20240719, i8 0, i8 42, i8 1, i8 1, ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 2, i8 42, i8 1, i8 1, [2 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16], [3 x i64] [i64 1, i64 0, i64 0]], ptr null, [1 x i64] zeroinitializer }, %_QM__fortran_builtinsT__builtin_c_ptr zeroinitializer }], comdat
@_QM__fortran_builtinsEXnX__address = linkonce_odr constant [9 x i8] c"__address", comdat
@_QM__fortran_builtinsEXdtX__builtin_c_ptr = linkonce_odr constant %_QM__fortran_type_infoTderivedtype { { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 32, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 32]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8 } { ptr @_QM__fortran_builtinsEXnX__builtin_c_ptr, i64 15, i32 20240719, i8 0, i8 40, i8 1, i8 0 }, i64 8, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] } { ptr null, i64 440, i32 20240719, i8 0, i8 42, i8 1, i8 1, ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] } { ptr null, i64 8, i32 20240719, i8 1, i8 10, i8 1, i8 0, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 8]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]] } { ptr null, i64 1, i32 20240719, i8 1, i8 7, i8 1, i8 0, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 1]] }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr @_QM__fortran_builtinsEXcX__builtin_c_ptr, i64 256, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 0, i64 1, i64 256]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 40, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 40]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16]], ptr null, [1 x i64] zeroinitializer }, i32 0, i8 0, i8 1, i8 1, i8 1, i8 1, [3 x i8] undef }, comdat
@_QM__fortran_builtinsEXnX__builtin_c_ptr = linkonce_odr constant [15 x i8] c"__builtin_c_ptr", comdat
@_QM__fortran_builtinsEXcX__builtin_c_ptr = linkonce_odr constant [1 x %_QM__fortran_type_infoTcomponent] [%_QM__fortran_type_infoTcomponent { { ptr, i64, i32, i8, i8, i8, i8 } { ptr @_QM__fortran_builtinsEXnX__address, i64 9, i32 20240719, i8 0, i8 40, i8 1, i8 0 }, i8 1, i8 0, i8 8, i8 0, [4 x i8] undef, i64 0, %_QM__fortran_type_infoTvalue { i8 1, [7 x i8] undef, i64 0 }, { ptr, i64, i32, i8, i8, i8, i8, ptr, [1 x i64] } { ptr null, i64 440, i32 20240719, i8 0, i8 42, i8 1, i8 1, ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [1 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 1, i8 42, i8 1, i8 1, [1 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16]], ptr null, [1 x i64] zeroinitializer }, { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]], ptr, [1 x i64] } { ptr null, i64 16, i32 20240719, i8 2, i8 42, i8 1, i8 1, [2 x [3 x i64]] [[3 x i64] [i64 1, i64 0, i64 16], [3 x i64] [i64 1, i64 0, i64 0]], ptr null, [1 x i64] zeroinitializer }, %_QM__fortran_builtinsT__builtin_c_ptr zeroinitializer }], comdat

declare ptr @malloc(i64)

define void @_QMmeshesPinit(ptr noalias %0, ptr noalias %1, ptr noalias %2) #0 !dbg !7 {
  %4 = alloca { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, align 8, !dbg !21
    #dbg_declare(ptr %0, !22, !DIExpression(), !23)
    #dbg_declare(ptr %1, !24, !DIExpression(), !23)
    #dbg_declare(ptr %2, !25, !DIExpression(), !23)
  %5 = getelementptr %_QMmeshesTmesh, ptr %0, i32 0, i32 1, !dbg !21
  %6 = load i32, ptr %1, align 4, !dbg !21
  %7 = add i32 %6, 1, !dbg !21
  %8 = sext i32 %7 to i64, !dbg !21
  %9 = add i64 %8, 1, !dbg !21
  %10 = load i32, ptr %2, align 4, !dbg !21
  %11 = sext i32 %10 to i64, !dbg !21
  %12 = icmp sgt i64 %9, 0, !dbg !21
  %13 = select i1 %12, i64 %9, i64 0, !dbg !21
  %14 = icmp sgt i64 %11, 0, !dbg !21
  %15 = select i1 %14, i64 %11, i64 0, !dbg !21
  %16 = mul i64 8, %13, !dbg !21
  %17 = mul i64 %16, %15, !dbg !21
  %18 = icmp sgt i64 %17, 0, !dbg !21
  %19 = select i1 %18, i64 %17, i64 1, !dbg !21
  %20 = call ptr @malloc(i64 %19), !dbg !21
  %21 = icmp eq i64 %13, 0, !dbg !21
  %22 = select i1 %21, i64 1, i64 0, !dbg !21
  %23 = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } { ptr undef, i64 8, i32 20240719, i8 2, i8 28, i8 2, i8 0, [2 x [3 x i64]] undef }, i64 %22, 7, 0, 0, !dbg !21
  %24 = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } %23, i64 %13, 7, 0, 1, !dbg !21
  %25 = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } %24, i64 8, 7, 0, 2, !dbg !21
  %26 = mul i64 8, %13, !dbg !21
  %27 = mul i64 1, %13, !dbg !21
  %28 = icmp eq i64 %15, 0, !dbg !21
  %29 = select i1 %28, i64 1, i64 1, !dbg !21
  %30 = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } %25, i64 %29, 7, 1, 0, !dbg !21
  %31 = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } %30, i64 %15, 7, 1, 1, !dbg !21
  %32 = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } %31, i64 %26, 7, 1, 2, !dbg !21
  %33 = mul i64 %26, %15, !dbg !21
  %34 = mul i64 %27, %15, !dbg !21
  %35 = insertvalue { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } %32, ptr %20, 0, !dbg !21
  store { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] } %35, ptr %4, align 8, !dbg !21
  call void @llvm.memcpy.p0.p0.i32(ptr %5, ptr %4, i32 72, i1 false), !dbg !21
  %36 = getelementptr %_QMmeshesTmesh, ptr %0, i32 0, i32 0, !dbg !26
  store i32 0, ptr %36, align 4, !dbg !26
  ret void, !dbg !27
}

define void @_QMmeshesPshift(ptr noalias %0, ptr noalias %1, ptr noalias %2) #0 !dbg !28 {
  %4 = alloca { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, align 8, !dbg !29
    #dbg_declare(ptr %1, !30, !DIExpression(), !31)
    #dbg_declare(ptr %2, !32, !DIExpression(), !31)
    #dbg_declare(ptr %0, !33, !DIExpression(), !31)
  %5 = getelementptr %_QMmeshesTmesh, ptr %0, i32 0, i32 1, !dbg !29
  call void @llvm.memcpy.p0.p0.i32(ptr %4, ptr %5, i32 72, i1 false), !dbg !29
  %6 = load i32, ptr %1, align 4, !dbg !29
  %7 = sext i32 %6 to i64, !dbg !29
  %8 = load i32, ptr %2, align 4, !dbg !29
  %9 = sext i32 %8 to i64, !dbg !29
  %10 = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %4, i32 0, i32 0, !dbg !29
  %11 = load ptr, ptr %10, align 8, !dbg !29
  %12 = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %4, i32 0, i32 7, i64 0, i32 0, !dbg !29
  %13 = load i64, ptr %12, align 8, !dbg !29
  %14 = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %4, i32 0, i32 7, i64 0, i32 1, !dbg !29
  %15 = load i64, ptr %14, align 8, !dbg !29
  %16 = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %4, i32 0, i32 7, i64 0, i32 2, !dbg !29
  %17 = load i64, ptr %16, align 8, !dbg !29
  %18 = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %4, i32 0, i32 7, i64 1, i32 0, !dbg !29
  %19 = load i64, ptr %18, align 8, !dbg !29
  %20 = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %4, i32 0, i32 7, i64 1, i32 1, !dbg !29
  %21 = load i64, ptr %20, align 8, !dbg !29
  %22 = getelementptr { ptr, i64, i32, i8, i8, i8, i8, [2 x [3 x i64]] }, ptr %4, i32 0, i32 7, i64 1, i32 2, !dbg !29
  %23 = load i64, ptr %22, align 8, !dbg !29
  %24 = sub nsw i64 %7, %13, !dbg !29
  %25 = mul nsw i64 %24, 1, !dbg !29
  %26 = mul nsw i64 %25, 1, !dbg !29
  %27 = add nsw i64 %26, 0, !dbg !29
  %28 = mul nsw i64 1, %15, !dbg !29
  %29 = sub nsw i64 %9, %19, !dbg !29
  %30 = mul nsw i64 %29, 1, !dbg !29
  %31 = mul nsw i64 %30, %28, !dbg !29
  %32 = add nsw i64 %31, %27, !dbg !29
  %33 = mul nsw i64 %28, %21, !dbg !29
  %34 = getelementptr double, ptr %11, i64 %32, !dbg !29
  %35 = load double, ptr %34, align 8, !dbg !29
  %36 = add nsw i32 %8, 1, !dbg !29
  %37 = sext i32 %36 to i64, !dbg !29
  %38 = sub nsw i64 %7, %13, !dbg !29
  %39 = mul nsw i64 %38, 1, !dbg !29
  %40 = mul nsw i64 %39, 1, !dbg !29
  %41 = add nsw i64 %40, 0, !dbg !29
  %42 = mul nsw i64 1, %15, !dbg !29
  %43 = sub nsw i64 %37, %19, !dbg !29
  %44 = mul nsw i64 %43, 1, !dbg !29
  %45 = mul nsw i64 %44, %42, !dbg !29
  %46 = add nsw i64 %45, %41, !dbg !29
  %47 = mul nsw i64 %42, %21, !dbg !29
  %48 = getelementptr double, ptr %11, i64 %46, !dbg !29
  store double %35, ptr %48, align 8, !dbg !29
  ret void, !dbg !34
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i32(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i32, i1 immarg) #1

attributes #0 = { "frame-pointer"="all" "target-cpu"="x86-64" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.dbg.cu = !{!4}
!llvm.ident = !{!6}

!0 = !{i32 7, !"openmp", i32 31}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"PIE Level", i32 2}
!4 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !5, producer: "Debian flang version 22.1.8", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!5 = !DIFile(filename: "mesh.f90", directory: ".")
!6 = !{!"Debian flang version 22.1.8"}
!7 = distinct !DISubprogram(name: "init", linkageName: "_QMmeshesPinit", scope: !8, file: !5, line: 8, type: !9, scopeLine: 8, spFlags: DISPFlagDefinition, unit: !4)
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
!21 = !DILocation(line: 11, column: 5, scope: !7)
!22 = !DILocalVariable(name: "m", arg: 1, scope: !7, file: !5, line: 9, type: !11)
!23 = !DILocation(line: 8, column: 3, scope: !7)
!24 = !DILocalVariable(name: "nx", arg: 2, scope: !7, file: !5, line: 10, type: !14)
!25 = !DILocalVariable(name: "ny", arg: 3, scope: !7, file: !5, line: 10, type: !14)
!26 = !DILocation(line: 12, column: 5, scope: !7)
!27 = !DILocation(line: 13, column: 3, scope: !7)
!28 = distinct !DISubprogram(name: "shift", linkageName: "_QMmeshesPshift", scope: !8, file: !5, line: 15, type: !9, scopeLine: 15, spFlags: DISPFlagDefinition, unit: !4)
!29 = !DILocation(line: 18, column: 5, scope: !28)
!30 = !DILocalVariable(name: "i", arg: 2, scope: !28, file: !5, line: 17, type: !14)
!31 = !DILocation(line: 15, column: 3, scope: !28)
!32 = !DILocalVariable(name: "j", arg: 3, scope: !28, file: !5, line: 17, type: !14)
!33 = !DILocalVariable(name: "m", arg: 1, scope: !28, file: !5, line: 16, type: !11)
!34 = !DILocation(line: 19, column: 3, scope: !28)

; Fills grid.values with 0 to 63 on the device, and prints their sum.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%grid = type { i32, [64 x i32], ptr }

; The types of abi.h.
%site = type { i32, i32, ptr, ptr }
%ref = type { ptr, ptr, i64, ptr, i32, ptr, ptr }
%item = type { i32, %ref, ptr, ptr, i64 }
%directive = type { ptr, i32, ptr, i32, i32, ptr, i32, i32 }
%capture = type { i32, ptr, ptr, i64 }
%launch = type { ptr, ptr, i32, i32, [3 x i64], i64, i64, i64, i64, ptr }

@file = private constant [9 x i8] c"fill.f90\00"
@function = private constant [5 x i8] c"main\00"
@name = private constant [5 x i8] c"grid\00"
@format = private constant [15 x i8] c"sum=%d gpu=%d\0A\00"

@grid = internal global %grid zeroinitializer
@site = private constant %site { i32 1, i32 10, ptr @file, ptr @function }
@item = private global %item { i32 0, %ref { ptr @name, ptr @grid, i64 272, ptr null, i32 0, ptr null, ptr null }, ptr null, ptr null, i64 0 }
@directive = private constant %directive { ptr @site, i32 0, ptr @item, i32 1, i32 -2, ptr null, i32 0, i32 -1 }
; OFFLOADCC_BY_OBJECT.
@capture = private constant %capture { i32 2, ptr @name, ptr @grid, i64 272 }
; Four gangs, with vector lanes.
@launch = private constant %launch { ptr @fill, ptr @capture, i32 1, i32 5, [3 x i64] [i64 4, i64 0, i64 0], i64 0, i64 0, i64 0, i64 0, ptr null }

declare i64 @offloadcc_rank(i32)
declare i64 @offloadcc_count(i32)
declare i32 @offloadcc_interleaves()
declare void @offloadcc_acc_compute(ptr, ptr)
declare i32 @printf(ptr, ...)
declare ptr @malloc(i64)

define internal void @fill(ptr %0) !dbg !10 {
  %2 = alloca ptr
    #dbg_declare(ptr %2, !11, !DIExpression(), !12)
  %3 = load ptr, ptr %0, !dbg !12
  store ptr %3, ptr %2, !dbg !12
  %4 = call i64 @offloadcc_rank(i32 5), !dbg !12
  %5 = call i64 @offloadcc_count(i32 5), !dbg !12
  br label %test

test:
  %6 = phi i64 [ %4, %1 ], [ %11, %body ]
  %7 = icmp slt i64 %6, 64
  br i1 %7, label %body, label %done

body:
  %8 = load ptr, ptr %2, !dbg !12
  %9 = getelementptr %grid, ptr %8, i32 0, i32 1, i64 %6
  %10 = trunc i64 %6 to i32
  store i32 %10, ptr %9, !dbg !12
  %11 = add i64 %6, %5
  br label %test

done:
  %12 = icmp eq i64 %4, 0
  br i1 %12, label %first, label %end

first:
  %13 = load ptr, ptr %2, !dbg !13
  %14 = call i32 @offloadcc_interleaves(), !dbg !13
  store i32 %14, ptr %13, !dbg !13
  %15 = getelementptr %grid, ptr %13, i32 0, i32 2
  %16 = load ptr, ptr %15, !dbg !13
  %17 = icmp eq ptr %16, null
  br i1 %17, label %end, label %follow

follow:
  store i32 1, ptr %16, !dbg !13
  br label %end

end:
  ret void
}

define i32 @main(i32 %0) !dbg !20 {
  ; OFFLOADCC_IN, and unless there is one argument OFFLOADCC_OUT.
  %2 = icmp eq i32 %0, 2
  %3 = select i1 %2, i32 1, i32 3
  store i32 %3, ptr @item, !dbg !21
  %4 = call ptr @malloc(i64 4), !dbg !21
  %5 = icmp eq i32 %0, 3
  %6 = select i1 %5, ptr %4, ptr null
  store ptr %6, ptr getelementptr (%grid, ptr @grid, i32 0, i32 2), !dbg !21
  call void @offloadcc_acc_compute(ptr @directive, ptr @launch), !dbg !21
  br label %add

add:
  %7 = phi i64 [ 0, %1 ], [ %12, %add ]
  %8 = phi i32 [ 0, %1 ], [ %11, %add ]
  %9 = getelementptr %grid, ptr @grid, i32 0, i32 1, i64 %7
  %10 = load i32, ptr %9, !dbg !21
  %11 = add i32 %8, %10
  %12 = add i64 %7, 1
  %13 = icmp slt i64 %12, 64
  br i1 %13, label %add, label %print

print:
  %14 = load i32, ptr @grid, !dbg !21
  %15 = call i32 (ptr, ...) @printf(ptr @format, i32 %11, i32 %14), !dbg !21
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "fill.f90", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)
!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "grid_type", size: 2176, elements: !{!6, !7, !8})
!6 = !DIDerivedType(tag: DW_TAG_member, name: "on_gpu", scope: !5, baseType: !4, size: 32)
!7 = !DIDerivedType(tag: DW_TAG_member, name: "values", scope: !5, baseType: !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 2048, elements: !{!DISubrange(count: 64)}), size: 2048, offset: 32)
!8 = !DIDerivedType(tag: DW_TAG_member, name: "halo", scope: !5, baseType: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64), size: 64, offset: 2112)
!10 = distinct !DISubprogram(name: "fill", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocalVariable(name: "cells", scope: !10, file: !1, line: 10, type: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64))
!12 = !DILocation(line: 12, scope: !10)
!13 = !DILocation(line: 14, scope: !10)
!20 = distinct !DISubprogram(name: "main", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!21 = !DILocation(line: 21, scope: !20)

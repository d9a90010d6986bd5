int Factor, *Table;
#pragma acc declare create(Factor, Table)

#pragma acc routine seq
int scaled(int Index) { return Factor * Table[Index]; }

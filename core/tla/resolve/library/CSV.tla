---- MODULE CSV ----
\* Files with one record on each line. Writing adds to the end, and a file that is not there has no records.

CSVWrite(template, val, file) == NativeWrite(file, NativeCsvLine(template, val), TRUE)
CSVWriteRecord(record, delim, headers, file) == NativeWrite(file, NativeCsvRecord(record, delim, headers), TRUE)
CSVRead(columns, delimiter, file) == NativeReadCsv(file, columns, delimiter)
CSVRecords(file) == NativeCountLines(file)
====

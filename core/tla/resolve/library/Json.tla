---- MODULE Json ----
\* Values as JSON. The operators that start with nd have one value on each line of a file.

ToJson(value) == NativeToJson(value)
ToJsonArray(value) == NativeToJsonArray(value)
ToJsonObject(value) == NativeToJsonObject(value)

JsonDeserialize(absoluteFilename) == NativeReadJson(absoluteFilename)
ndJsonDeserialize(absoluteFilename) == NativeReadJsonLines(absoluteFilename)
JsonSerialize(absoluteFilename, value) == NativeWrite(absoluteFilename, NativeToJson(value), FALSE)
ndJsonSerialize(absoluteFilename, value) == NativeWrite(absoluteFilename, NativeToJsonLines(value), FALSE)
====

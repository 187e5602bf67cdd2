---- MODULE IOUtils ----
\* Text files, environment variables and commands.
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

\* These two use a binary format of TLC's own.
IOSerialize(val, absoluteFilename, compress) == NativeOpaque
IODeserialize(absoluteFilename, compressed) == NativeOpaque

Serialize(value, dest, options) == NativeSerialize(dest, value, options)
Deserialize(src, options) == NativeDeserialize(src, options)

LOCAL Filled(words, parameters) == [at \in 1..Len(words) |-> NativeFormat(words[at], parameters)]

IOEnv == NativeEnvironment
IOExec(command) == NativeExecute(command, <<>>)
IOEnvExec(env, command) == NativeExecute(command, env)
IOExecTemplate(commandTemplate, parameters) == NativeExecute(Filled(commandTemplate, parameters), <<>>)
IOEnvExecTemplate(env, commandTemplate, parameters) == NativeExecute(Filled(commandTemplate, parameters), env)

atoi(str) == NativeParseInt(str)
zeroPadN(n, width) ==
    LET digits == NativeToString(n) IN NativeFold(LAMBDA place, padded : "0" \o padded, digits, (Len(digits) + 1)..width)
====

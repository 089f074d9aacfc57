package dev.phin.build;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command with its options, as text that can travel to another JVM. */
public final class Request implements Serializable {
    private static final long serialVersionUID = 1;

    public enum Command {
        OPTIMIZE,
        SHRINK,
        CHECK
    }

    /** Those without a comment are the command line's. */
    public enum Option {
        INPUT,
        /** One for each input. */
        OUTPUT,
        /** Where the caller will move the only output, and so what the log and the report call it. */
        DESTINATION,
        CLASS_PATH,
        JDK,
        PRESET,
        PASSES,
        DISABLE,
        INCLUDE,
        EXCLUDE,
        SPLIT_LIMIT,
        THREADS,
        SELF_CHECK,
        STRIP_SIGNATURES,
        DRY_RUN,
        VERBOSE,
        /** Where the caller will write the report, which the transcript holds. */
        REPORT,
        CACHE,
        MAIN,
        OWN,
        /** Directories of compiled classes, whose packages are the own code unless {@link #OWN} names it. */
        OWN_CLASSES,
        KEEP,
        RULES,
        LOADED,
        WHY,
        PLATFORM,
        RULES_ONLY,
        RENAME,
        MAPPING,
        PROFILE,
        BASELINE,
        /** What to do about a check that fails, in the build tool's terms. */
        ADVICE
    }

    private final Command command;
    private final Map<Option, List<String>> values = new EnumMap<>(Option.class);

    public Request(Command command) {
        this.command = command;
    }

    /** Adds a value, or each one of a collection. Null adds nothing. */
    public Request with(Option option, @Nullable Object value) {
        if (value instanceof Collection<?> several) {
            for (Object each : several) {
                with(option, each);
            }
        } else if (value != null) {
            List<String> all = new ArrayList<>(all(option));
            all.add(value.toString());
            values.put(option, all);
        }
        return this;
    }

    Request copy() {
        Request copy = new Request(command);
        copy.values.putAll(values);
        return copy;
    }

    Command command() {
        return command;
    }

    List<String> all(Option option) {
        return values.getOrDefault(option, List.of());
    }

    /** The last value. */
    @Nullable
    String get(Option option) {
        return all(option).isEmpty() ? null : all(option).getLast();
    }

    boolean is(Option option) {
        return Boolean.parseBoolean(get(option));
    }

    List<Path> paths(Option option) {
        return all(option).stream().map(Path::of).toList();
    }

    @Nullable
    Path path(Option option) {
        String path = get(option);
        return path == null ? null : Path.of(path);
    }

    void writeTo(Path file) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeUTF(command.name());
            for (Option option : Option.values()) {
                out.writeInt(all(option).size());
                for (String value : all(option)) {
                    out.writeUTF(value);
                }
            }
        }
    }

    static Request readFrom(Path file) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            Request request = new Request(Command.valueOf(in.readUTF()));
            for (Option option : Option.values()) {
                for (int left = in.readInt(); left > 0; left--) {
                    request.with(option, in.readUTF());
                }
            }
            return request;
        }
    }
}

package dev.phin.api;

import dev.phin.shrink.rename.Mapping;
import dev.phin.shrink.rename.Retracer;
import dev.phin.shrink.rules.Rules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Restores the names and lines of stack traces, by a mapping that Phin, ProGuard or R8 wrote. Any thread may use it. */
public final class Retrace {
    private final Retracer retracer;

    /** Throws an exception that names the file, and the line of any mistake. */
    public Retrace(Path mapping) throws IOException {
        retracer = new Retracer(new Mapping(mapping.toString(), Rules.text(mapping)));
    }

    /** What one line of a trace or a log stands for. A frame may give several, and any other line gives one. */
    public List<String> restore(String line) {
        return retracer.retrace(line);
    }
}

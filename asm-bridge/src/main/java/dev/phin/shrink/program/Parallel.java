package dev.phin.shrink.program;

import dev.phin.archive.Entry;
import java.io.IOException;
import java.util.List;

/** Works on many entries at once. */
public interface Parallel {
    interface Task<T> {
        T run(Entry entry) throws IOException;
    }

    /** The results, in the order of the entries. */
    <T> List<T> map(List<Entry> entries, Task<T> task) throws IOException;
}

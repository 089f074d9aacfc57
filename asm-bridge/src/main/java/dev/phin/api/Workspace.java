package dev.phin.api;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.ClassPath;
import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.archive.Input;
import dev.phin.engine.MethodFilter;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.shrink.ProgramEdits;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Everything that one run has open. Each container sees the others, and then the class path, as its dependencies. */
final class Workspace implements Closeable {
    private final Options options;
    private final List<Input> inputs = new ArrayList<>();
    private final List<Container> containers = new ArrayList<>();
    private final ClassPath classPath;
    private final ClassIndex jdk;
    private final Selection selection;
    private final Set<Container> includedByName = new HashSet<>();
    private @Nullable ProgramEdits edits;

    /** Decides what to do with the classes of a container. */
    interface Visitor {
        /** Says whether to look inside. It is asked about excluded containers too. */
        boolean enter(Container container, boolean nested, boolean excluded) throws IOException;

        void visit(Entry classFile, ClassIndex index, MethodFilter filter);
    }

    Workspace(Options options, List<Path> paths) throws IOException {
        this(options, paths, _ -> {});
    }

    /** The listener hears of each nested archive as soon as it is listed. */
    Workspace(Options options, List<Path> paths, Consumer<Container> listener) throws IOException {
        this.options = options;
        selection = new Selection(options);
        classPath = new ClassPath(options.classPath());
        jdk = ClassIndex.open(ClassSource.EMPTY, ClassSource.EMPTY, options.jdk());
        try {
            for (Path path : paths) {
                Input input = new Input(path, listener);
                inputs.add(input);
                containers.addAll(input.root().tree());
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    Container root(int input) {
        return inputs.get(input).root();
    }

    List<Container> containers() {
        return containers;
    }

    ClassPath classPath() {
        return classPath;
    }

    /** From now on, an index shows each class as these edits leave it. */
    void view(ProgramEdits edits) {
        this.edits = edits;
    }

    boolean excludes(Container container) {
        return selection.excludesArchive(container.location());
    }

    ClassIndex index(ClassSource own) {
        return jdk.withSources(
                own instanceof Container container ? name -> find(container, name) : own,
                name -> findBeside(own, name));
    }

    private List<byte[]> find(Container container, String internalName) {
        ProgramEdits edits = this.edits;
        if (edits == null) {
            return container.find(internalName);
        }
        List<byte[]> versions = new ArrayList<>(1);
        try {
            for (Entry entry : container.entriesOf(internalName)) {
                if (!edits.removes(entry)) {
                    versions.add(edits.apply(entry, entry.read()));
                }
            }
        } catch (ArchiveException e) {
            throw new UncheckedIOException(e);
        }
        return versions;
    }

    MethodFilter filter() {
        return selection.filter(false);
    }

    /** The filter that the walk gave for the container, watched as in {@link Selection#filter(boolean, IntConsumer)}. */
    MethodFilter filter(Container container, IntConsumer watcher) {
        return selection.filter(isIncluded(container), watcher);
    }

    /** Whether the walk found it, or an archive around it, named by an include. */
    boolean isIncluded(Container container) {
        return includedByName.contains(container);
    }

    void noteMatches(List<Integer> patterns) {
        patterns.forEach(selection::noteMatch);
    }

    /** Visits the classes of all inputs, in the order in which they are written. */
    void walk(Visitor visitor) throws IOException {
        for (Input input : inputs) {
            walk(input.root(), false, false, visitor);
        }
    }

    private void walk(Container container, boolean nested, boolean inIncluded, Visitor visitor) throws IOException {
        boolean included = selection.includesArchive(container.location()) || inIncluded;
        if (!visitor.enter(container, nested, selection.excludesArchive(container.location()))) {
            return;
        }
        if (included) {
            includedByName.add(container);
        }
        ClassIndex index = index(container);
        MethodFilter filter = selection.filter(included);
        for (Entry entry : container.entries()) {
            Container inner = entry.nested();
            if (inner != null) {
                walk(inner, true, included, visitor);
            } else if (entry.className() != null) {
                visitor.visit(entry, index, filter);
            }
        }
    }

    private List<byte[]> findBeside(ClassSource own, String internalName) {
        List<byte[]> versions = new ArrayList<>(options.classLookup().find(internalName));
        for (Container container : containers) {
            versions.addAll(container.equals(own) ? List.of() : find(container, internalName));
        }
        versions.addAll(classPath.find(internalName));
        return versions;
    }

    /** Ask once the work is done. */
    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        for (Input input : inputs) {
            warnings.addAll(input.warnings());
        }
        warnings.addAll(classPath.warnings());
        warnings.addAll(selection.warnings());
        return warnings;
    }

    @Override
    public void close() throws IOException {
        for (Input input : inputs) {
            input.close();
        }
        classPath.close();
        jdk.close();
    }
}

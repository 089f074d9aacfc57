package dev.phin.api;

import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.engine.MethodFilter;
import dev.phin.engine.Settings;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.inspect.Specimen;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens an input so that its classes can be looked at one by one, with the options of an {@link Optimizer}.
 *
 * <p>Experimental: the types from other packages that it hands out may change in any release.
 */
public final class Inspector implements Closeable {
    private final Optimizer optimizer;
    private final @Nullable FileSystem image;
    private final Workspace workspace;

    /** A class that has not been read yet. The name is the internal one. */
    public record Item(String name, Supplier<Specimen> specimen) {}

    /** Opens archives, directories and class files. One that does not exist may name a module of the JDK. */
    public Inspector(Optimizer optimizer, List<Path> inputs) throws IOException {
        this.optimizer = optimizer;
        Path jdk = optimizer.options().jdk();
        image = jdk != null && Files.exists(jdk.resolve("lib/jrt-fs.jar"))
                ? FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", jdk.toString()))
                : null;
        workspace = new Workspace(
                optimizer.options(), inputs.stream().map(this::orModule).toList());
    }

    private Path orModule(Path input) {
        if (Files.exists(input) || !input.toString().matches("\\w+(\\.\\w+)+")) {
            return input;
        }
        FileSystem modules = image == null ? FileSystems.getFileSystem(URI.create("jrt:/")) : image;
        Path module = modules.getPath("/modules", input.toString());
        return Files.isDirectory(module) ? module : input;
    }

    /** The classes, those of nested archives too. Reading one may throw {@link UncheckedIOException}. */
    public List<Item> classes() throws IOException {
        List<Item> items = new ArrayList<>();
        workspace.walk(new Workspace.Visitor() {
            @Override
            public boolean enter(Container container, boolean nested, boolean excluded) {
                return !excluded;
            }

            @Override
            public void visit(Entry entry, ClassIndex index, MethodFilter filter) {
                items.add(new Item(Objects.requireNonNull(entry.className()), () -> {
                    try {
                        return new Specimen(entry.location(), entry.read(), optimizer.engine(index, filter));
                    } catch (IOException e) {
                        throw new UncheckedIOException(e.getMessage(), e);
                    }
                }));
            }
        });
        return items;
    }

    /** What is known of the inputs, the class path and the JDK. */
    public ClassIndex index() {
        return workspace.index(ClassSource.EMPTY);
    }

    public Settings settings() {
        return optimizer.settings(workspace.filter());
    }

    @Override
    public void close() throws IOException {
        workspace.close();
        if (image != null) {
            image.close();
        }
    }
}

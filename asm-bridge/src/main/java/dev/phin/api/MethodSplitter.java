package dev.phin.api;

import dev.phin.engine.GeneratedClass;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.hierarchy.ClassSource;
import dev.phin.pass.Policy;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * For bytecode generators: a visitor to put in front of a {@code ClassWriter}, which splits methods of any size into
 * pieces that HotSpot compiles.
 *
 * <pre>{@code
 * ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
 * generate(new MethodSplitter(writer));
 * }</pre>
 *
 * <p>It holds the class back until {@link #visitEnd}. Methods within the limit pass through as they are. The others
 * need no frames and no maximums, and come out with both.
 */
public final class MethodSplitter extends ClassVisitor {
    private final ClassVisitor next;
    private final ClassLoader loader;
    private final int limit;

    /** Splits at HotSpot's limit, and looks other classes up through the thread's context class loader. */
    public MethodSplitter(ClassVisitor next) {
        this(
                next,
                Objects.requireNonNullElse(
                        Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader()),
                Policy.HOTSPOT_LIMIT);
    }

    /**
     * Splits methods with more than {@code limit} bytes of code.
     *
     * @param loader where the class files of the classes that the code names are read; none is loaded, and any may be
     *     missing
     */
    public MethodSplitter(ClassVisitor next, ClassLoader loader, int limit) {
        super(Opcodes.ASM9, new ClassNode());
        if (limit <= 0 || limit > Policy.MAX_CODE) {
            throw new IllegalArgumentException("the limit must be from 1 to " + Policy.MAX_CODE + ", not " + limit);
        }
        this.next = next;
        this.loader = loader;
        this.limit = limit;
    }

    /**
     * Splits, and hands the class on.
     *
     * @throws dev.phin.engine.UnsplittableException if a method stays too large for a class file, or has no frames and none can be found
     */
    @Override
    public void visitEnd() {
        ClassNode node = (ClassNode) getDelegate();
        new GeneratedClass(node, new ClassIndex(this::find, ClassSource.EMPTY), limit, computesFrames()).split();
        node.accept(next);
    }

    private boolean computesFrames() {
        ClassVisitor last = next;
        while (last.getDelegate() != null) {
            last = last.getDelegate();
        }
        return last instanceof ClassWriter writer && writer.hasFlags(ClassWriter.COMPUTE_FRAMES);
    }

    private List<byte[]> find(String name) {
        String file = name + ".class";
        try (InputStream in = loader.getResourceAsStream(file)) {
            return in == null ? List.of() : List.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file, e);
        }
    }
}

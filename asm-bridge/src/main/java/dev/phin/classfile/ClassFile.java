package dev.phin.classfile;

import dev.phin.classfile.Assembler.Part;
import dev.phin.classfile.Image.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One class on its way through Phin.
 *
 * <p>To change a method, put a <em>new</em> {@link MethodNode} in its place in {@link #node()}; to add one, append it.
 * Of a replacement only the code is taken. Everything else, and every method that is still the node that was read, is
 * written from the input's bytes, whatever has been done to the nodes.
 */
public final class ClassFile {
    /** Expanded frames take memory in proportion to frames times locals. Real classes stay far below this. */
    private static final long MAX_FRAME_TYPES = 12_000_000;
    /** With this many narrow indexes to spare, a constant that the input never loaded is expected to get one. */
    private static final int SPARE_INDEXES = 32;

    /**
     * The output.
     *
     * @param codeLengths for each method in the order of the node's list, its bytes of code; 0 if it has none
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Written(byte[] bytes, int[] codeLengths) {}

    private final Image image;
    private final ClassReader reader;
    private final ClassNode node = new LeanClassNode();
    private final IdentityHashMap<MethodNode, Method> originals = new IdentityHashMap<>();
    private final Map<String, Method> declarations = new HashMap<>();
    /** The constants that will have a one-byte index. */
    private final BitSet plan;

    private final boolean keepsPool;
    private final boolean takesFrames;

    private ClassFile(byte[] bytes, boolean keepsPool) {
        image = new Image(bytes, 1);
        this.keepsPool = keepsPool || image.isOpaque();
        List<Body> bodies = new ArrayList<>(image.methods.size());
        long frameTypes = 0;
        boolean isPreverified = false;
        for (Method method : image.methods) {
            Body body = method.body();
            if (body != null) {
                bodies.add(body);
                frameTypes += body.frameTypes;
                isPreverified |= body.isPreverified;
            }
        }
        takesFrames = isPreverified || image.version >= Opcodes.V1_6;
        ClassFormatException.require(frameTypes <= MAX_FRAME_TYPES, "its frames are too large to expand");
        boolean hasDynamicConstants = (image.pool.kinds & 1 << Pool.DYNAMIC) != 0;
        if (hasDynamicConstants) {
            image.checkDynamicConstants();
        }
        reader = open(image.withoutInvalidAnnotations(), image.version);
        reader.accept(node, ClassReader.EXPAND_FRAMES);
        for (int i = 0; i < image.methods.size(); i++) {
            MethodNode method = node.methods.get(i);
            originals.put(method, image.methods.get(i));
            if (declarations.put(key(method), image.methods.get(i)) != null) {
                throw new ClassFormatException("it declares " + method.name + method.desc + " twice");
            }
        }
        plan = this.keepsPool ? narrowAlready() : new NarrowConstants(image.pool.count, bodies).plan();
        if (hasDynamicConstants && hasTwinConstants()) {
            for (Body body : bodies) {
                if (body.usesBootstrap) {
                    body.obstacle = "its class has equal dynamic constants, each of which resolves on its own";
                }
            }
        }
    }

    /**
     * Reads a class, with expanded frames.
     *
     * @throws ClassFormatException if it is damaged or too new
     */
    public static ClassFile read(byte[] bytes) {
        return read(bytes, false);
    }

    /** With {@code keepsPool}, every constant will keep its index, and so every kept method its bytes. */
    public static ClassFile read(byte[] bytes, boolean keepsPool) {
        try {
            return new ClassFile(bytes, keepsPool);
        } catch (ClassFormatException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new ClassFormatException(
                    e instanceof IndexOutOfBoundsException
                            ? "the file is cut short, or a table in it runs past its bounds"
                            : "ASM cannot read it: " + e);
        }
    }

    private static ClassReader open(byte[] bytes, int version) {
        try {
            if (version <= Short.MAX_VALUE) { // ASM takes it to be signed
                return new ClassReader(bytes);
            }
        } catch (IllegalArgumentException _) {
            // That is how ASM refuses a version.
        }
        throw new ClassFormatException("its class file version " + version + " is too new");
    }

    public ClassNode node() {
        return node;
    }

    /** The bytes of code that a method had in the input; 0 if it has none. */
    public int codeLength(MethodNode original) {
        Body body = bodyOf(original);
        return body == null ? 0 : body.length;
    }

    /** The bytes of code that a method of the input will have if it is kept, once the pool is in its new order. */
    public int keptLength(MethodNode original) {
        Body body = bodyOf(original);
        return body == null ? 0 : keepsPool ? body.length : NarrowConstants.length(body, plan);
    }

    /** Why a method of the input must not be replaced or copied from, or null if nothing is in the way. */
    public @Nullable String obstacle(MethodNode original) {
        Body body = bodyOf(original);
        return body == null ? null : body.obstacle;
    }

    /**
     * Tells which of ASM's one-slot constants will be loaded by {@code ldc} and not by {@code ldc_w}. That is certain
     * for those that the input loads, and an estimate for others.
     */
    public Predicate<Object> narrowConstants() {
        boolean roomy = !keepsPool && plan.cardinality() <= NarrowConstants.LIMIT - SPARE_INDEXES;
        Set<Object> constants = new HashSet<>();
        if (!roomy) {
            char[] buffer = new char[reader.getMaxStringLength()];
            for (int index = plan.nextSetBit(0); index >= 0; index = plan.nextSetBit(index + 1)) {
                constants.add(reader.readConst(index, buffer));
            }
        }
        return new Predicate<>() {
            @Override
            public boolean test(Object constant) {
                return roomy || constants.contains(constant);
            }
        };
    }

    /**
     * Writes the class as {@link #node()} now has it. This may be called again after more changes.
     *
     * @return the input's own array if nothing is different
     * @throws org.objectweb.asm.MethodTooLargeException if a new method has over 65,535 bytes of code
     * @throws org.objectweb.asm.ClassTooLargeException if the old and the new constants together overflow the pool
     */
    public Written write() {
        List<MethodNode> fresh = new ArrayList<>();
        for (MethodNode method : node.methods) {
            if (!originals.containsKey(method)) {
                fresh.add(method);
            }
        }
        Image donor = fresh.isEmpty() ? image : new Image(encode(fresh), image.pool.count);
        List<Part> parts = new ArrayList<>(node.methods.size());
        int next = 0;
        for (MethodNode method : node.methods) {
            Method kept = originals.get(method);
            if (kept != null) {
                parts.add(new Part(kept, false, kept.body(), false));
            } else {
                Method encoded = donor.methods.get(next++);
                Method declared = declarations.get(key(method));
                parts.add(new Part(declared == null ? encoded : declared, declared == null, encoded.body(), true));
            }
        }
        boolean untouched = fresh.isEmpty() && parts.size() == originals.size();
        if (keepsPool) {
            return untouched ? unchanged() : new Assembler(image, donor, parts).keepingPool();
        }
        Written written = new Assembler(image, donor, parts).reordering(plan);
        boolean noBetter = written.bytes().length > image.bytes.length || Arrays.equals(written.bytes(), image.bytes);
        return untouched && noBetter ? unchanged() : written;
    }

    private Written unchanged() {
        int[] lengths = new int[node.methods.size()];
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = codeLength(node.methods.get(i));
        }
        return new Written(image.bytes, lengths);
    }

    /** A class file that has just these methods, and the input's pool with their new constants at its end. */
    private byte[] encode(List<MethodNode> methods) {
        ClassWriter writer = new ClassWriter(reader, 0);
        writer.setComputeLimits(Integer.MAX_VALUE, Long.MAX_VALUE);
        writer.visit(node.version, node.access, node.name, null, node.superName, null);
        for (MethodNode method : methods) {
            String[] exceptions = method.exceptions.toArray(new String[0]);
            MethodVisitor visitor =
                    writer.visitMethod(method.access, method.name, method.desc, method.signature, exceptions);
            method.accept(takesFrames ? visitor : new WithoutFrames(visitor));
        }
        return writer.toByteArray();
    }

    private @Nullable Body bodyOf(MethodNode original) {
        Method method = originals.get(original);
        if (method == null) {
            throw new IllegalArgumentException(original.name + original.desc + " is not a method of the input");
        }
        return method.body();
    }

    private static String key(MethodNode method) {
        return method.name.concat(".").concat(method.desc);
    }

    private BitSet narrowAlready() {
        BitSet narrow = new BitSet();
        for (int index = 1; index <= NarrowConstants.LIMIT; index++) {
            narrow.set(index, image.pool.fits(index, Pool.NARROW_CONSTANTS));
        }
        return narrow;
    }

    /** Would ASM write some dynamic constant as another entry than the one that it came from? */
    private boolean hasTwinConstants() {
        ClassWriter writer = new ClassWriter(reader, 0);
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int index = 1; index < image.pool.count; index++) {
            if (image.pool.tags[index] == Pool.DYNAMIC && writer.newConst(reader.readConst(index, buffer)) != index) {
                return true;
            }
        }
        return false;
    }

    private static final class WithoutFrames extends MethodVisitor {
        WithoutFrames(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        @Override
        public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {}
    }
}

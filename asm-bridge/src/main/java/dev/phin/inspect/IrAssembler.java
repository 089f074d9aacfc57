package dev.phin.inspect;

import dev.phin.analysis.IrVerifier;
import dev.phin.engine.Backend;
import dev.phin.hierarchy.ClassHierarchy;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.text.IrParser;
import dev.phin.ir.text.Names;
import dev.phin.verify.ClassVerifier;
import dev.phin.verify.VerifyException;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes classes from IR text. */
public final class IrAssembler {
    private IrAssembler() {}

    /**
     * Reads and verifies the classes of a text. Each knows of the classes in the index.
     *
     * @throws dev.phin.ir.text.SyntaxException if it is not IR
     * @throws dev.phin.analysis.InvalidIrException if a function breaks a rule
     */
    public static List<ClassUnit> read(String text, Names names, ClassIndex index) {
        // A class's hierarchy needs its declarations, which only reading it reveals.
        Iterator<ClassUnit> drafts =
                IrParser.parseAll(text, () -> Hierarchy.EMPTY, new Names()).iterator();
        List<ClassUnit> units =
                IrParser.parseAll(text, () -> new ClassHierarchy(skeleton(drafts.next()), index), names);
        for (ClassUnit unit : units) {
            for (Function function : unit.functions()) {
                IrVerifier.verify(function, names);
            }
        }
        return units;
    }

    /**
     * Lowers every function and checks it as a JVM would.
     *
     * @throws IOException naming the method that cannot be written
     */
    public static byte[] write(ClassUnit unit, boolean forSize, ClassIndex index, Consumer<String> warnings)
            throws IOException {
        ClassNode node = skeleton(unit);
        Map<String, MethodNode> bodiless = new LinkedHashMap<>();
        for (MethodNode method : node.methods) {
            bodiless.put(method.name + method.desc, method);
        }
        Backend backend = new Backend(node, unit, new ClassVerifier(node, index), forSize, _ -> false);
        for (Function function : unit.functions()) {
            node.methods.remove(bodiless.remove(function.name() + function.descriptor()));
            node.visitMethod(function.access(), function.name(), function.descriptor(), null, null);
            try {
                if (!backend.assemble(node.methods.size() - 1, function)) {
                    warnings.accept(function + ": HotSpot cannot pair its locks, and will not compile it");
                }
            } catch (VerifyException e) {
                throw new IOException(function + " would not pass the JVM's verifier: " + e.getMessage(), e);
            }
        }
        for (MethodNode method : bodiless.values()) {
            if ((method.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0) {
                throw new IOException(unit.name() + "." + method.name + method.desc + " is declared but has no body");
            }
        }
        try {
            ClassWriter writer = new ClassWriter(0);
            node.accept(writer);
            return writer.toByteArray();
        } catch (MethodTooLargeException | ClassTooLargeException | IllegalArgumentException e) {
            throw new IOException(unit.name() + " does not fit in a class file: " + e.getMessage(), e);
        }
    }

    private static ClassNode skeleton(ClassUnit unit) {
        ClassNode node = new ClassNode();
        node.visit(
                unit.version() == 45 ? Opcodes.V1_1 : unit.version(),
                unit.access(),
                unit.name(),
                null,
                unit.superName().isEmpty() ? null : unit.superName(),
                unit.interfaces().toArray(new String[0]));
        for (ClassUnit.Declaration field : unit.fields()) {
            node.visitField(field.access(), field.name(), field.descriptor(), null, null);
        }
        for (ClassUnit.Declaration method : unit.methods()) {
            node.visitMethod(method.access(), method.name(), method.descriptor(), null, null);
        }
        return node;
    }
}

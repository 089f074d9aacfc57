package dev.phin.lift;

import dev.phin.ir.Block;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Lifts classes and methods. */
public final class Lifter {
    private Lifter() {}

    /** The class with its declarations, and as yet no function. */
    public static ClassUnit declare(ClassNode node, Hierarchy hierarchy) {
        String superName = node.superName == null ? "" : node.superName;
        ClassUnit unit = new ClassUnit(node.name, superName, node.version & 0xffff, node.access & 0xffff, hierarchy);
        unit.interfaces().addAll(node.interfaces);
        if (isForFrameworks(node.visibleAnnotations) || isForFrameworks(node.invisibleAnnotations)) {
            unit.markAnnotated();
        }
        for (FieldNode field : node.fields) {
            boolean annotated = field.visibleAnnotations != null || field.invisibleAnnotations != null;
            unit.declare(new ClassUnit.Declaration(field.access & 0xffff, field.name, field.desc, annotated));
        }
        for (MethodNode method : node.methods) {
            boolean annotated = method.visibleAnnotations != null || method.invisibleAnnotations != null;
            unit.declare(new ClassUnit.Declaration(method.access & 0xffff, method.name, method.desc, annotated));
        }
        return unit;
    }

    /** Compilers annotate classes too. */
    private static boolean isForFrameworks(@Nullable List<AnnotationNode> annotations) {
        for (int i = 0; annotations != null && i < annotations.size(); i++) {
            String type = annotations.get(i).desc;
            if (!type.startsWith("Ljava/lang/") && !type.startsWith("Lkotlin/") && !type.startsWith("Lscala/")) {
                return true;
            }
        }
        return false;
    }

    /**
     * The method must be verifiable, with expanded frames and no subroutine. It does not change.
     *
     * @param room the most {@link #links} that it may take on the way
     * @param keepsLines whether lines that have no instruction left are worth keeping edges apart for
     * @throws dev.phin.bytecode.UnsupportedException if it takes more
     */
    public static Function lift(ClassUnit owner, MethodNode method, long room, boolean keepsLines) {
        return new MethodLifter(owner, method, room, keepsLines).lift();
    }

    /** The edges and their arguments: the one part of a function that can far outgrow its bytecode. */
    public static long links(Function function) {
        long links = 0;
        for (Block block : function.blocks()) {
            links += block.predecessors().size() * (1L + block.params().size());
        }
        return links;
    }
}

package dev.phin.shrink.edit;

import dev.phin.shrink.program.Families;
import dev.phin.shrink.program.ProgramClass;
import dev.phin.shrink.program.ProgramMember;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Moves a method that only its bridge calls into that bridge. A stack trace then shows the one frame that the source has. */
public final class Bridges implements ClassEditor.Edit, Opcodes {
    /** A load, a cast and a store. */
    private static final int CAST = 7;

    /** By bridge. */
    private final Map<ProgramMember, ProgramMember> bodies = new HashMap<>();

    public Bridges(List<ProgramClass> kept, Families families, Hazards hazards, Predicate<ProgramClass> allowed) {
        for (ProgramClass type : kept) {
            for (ProgramMember bridge : type.members.values()) {
                ProgramMember body = bridge.bridgesTo;
                if (body != null
                        && bridge.isKept()
                        && body.isKept()
                        && body.isReached
                        && !body.is(ACC_BRIDGE)
                        && body.users.equals(List.of(bridge))
                        && !(body.isObserved
                                || body.keepsName
                                || body.hasHiddenUsers
                                || body.is(ACC_SYNCHRONIZED | ACC_NATIVE | ACC_STRICT))
                        && families.of(body).members.size() == 1
                        && !families.of(body).isOfLibrary
                        && !hazards.isWatched(body)
                        && Hazards.mayGrow(body, CAST * Type.getArgumentCount(body.descriptor))
                        && allowed.test(type)) {
                    bodies.put(bridge, body);
                    body.isInlined = true;
                    bridge.absorb(body);
                }
            }
        }
    }

    @Override
    public boolean needsFrames(ProgramClass type) {
        return type.members.values().stream().anyMatch(bodies::containsKey);
    }

    @Override
    public void apply(ClassNode node, ProgramClass type) {
        for (MethodNode bridge : node.methods) {
            ProgramMember body = bodies.get(type.member(bridge.name, bridge.desc));
            for (MethodNode method : body == null ? List.<MethodNode>of() : node.methods) {
                if (body != null && method.name.equals(body.name) && method.desc.equals(body.descriptor)) {
                    fill(bridge, method);
                }
            }
        }
    }

    private static void fill(MethodNode bridge, MethodNode body) {
        Type[] given = Type.getArgumentTypes(bridge.desc);
        Type[] wanted = Type.getArgumentTypes(body.desc);
        bridge.instructions.clear();
        LabelNode start = new LabelNode();
        bridge.instructions.add(start);
        Stream.of(body.instructions.toArray())
                .filter(LineNumberNode.class::isInstance)
                .findFirst()
                .ifPresent(first -> bridge.instructions.add(new LineNumberNode(((LineNumberNode) first).line, start)));
        for (int i = 0, slot = 1; i < given.length; slot += given[i++].getSize()) {
            if (!given[i].equals(wanted[i])) {
                bridge.visitVarInsn(ALOAD, slot);
                bridge.visitTypeInsn(CHECKCAST, wanted[i].getInternalName());
                bridge.visitVarInsn(ASTORE, slot);
            }
        }
        bridge.instructions.add(body.instructions);
        bridge.tryCatchBlocks = body.tryCatchBlocks;
        bridge.localVariables = null;
        bridge.maxStack = Math.max(1, body.maxStack);
        bridge.maxLocals = body.maxLocals;
    }
}

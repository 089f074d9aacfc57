package dev.phin.shrink.infer;

import dev.phin.archive.ArchiveException;
import dev.phin.archive.Entry;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.Block;
import dev.phin.ir.Function;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.lift.Lifter;
import dev.phin.shrink.program.ProgramMember;
import dev.phin.verify.ClassVerifier;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Lifts the few methods through which names flow. */
final class Bodies {
    private static final int RECENT_CLASSES = 16;
    private static final long MOST_LINKS = 200_000;

    private final ClassIndex index;
    private final Map<ProgramMember, List<Function>> lifted = new HashMap<>();
    private final IdentityHashMap<Function, ProgramMember> methods = new IdentityHashMap<>();
    private final LinkedHashMap<Entry, ClassNode> recent = new LinkedHashMap<>(RECENT_CLASSES, 1, true);

    Bodies(ClassIndex index) {
        this.index = index;
    }

    /** One function for each version of the method; none if any of them cannot be lifted. */
    List<Function> of(ProgramMember method) {
        List<Function> functions = lifted.get(method);
        if (functions == null) {
            try {
                functions = lift(method);
            } catch (ArchiveException e) {
                throw new UncheckedIOException(e);
            } catch (RuntimeException unliftable) {
                functions = List.of();
            }
            lifted.put(method, functions);
        }
        return functions;
    }

    ProgramMember methodOf(Function function) {
        return Objects.requireNonNull(methods.get(function));
    }

    /** The instructions of a method that name a member so; null if that cannot be told. */
    @Nullable
    List<Inst> uses(ProgramMember user, String name, String descriptor) {
        List<Inst> found = new ArrayList<>();
        for (Function function : of(user)) {
            for (Block block : function.blocks()) {
                for (Inst inst = block.first(); inst != null; inst = inst.next()) {
                    if (inst.payload() instanceof Member member
                            && member.name().equals(name)
                            && member.descriptor().equals(descriptor)) {
                        found.add(inst);
                    }
                }
            }
        }
        return of(user).isEmpty() ? null : found;
    }

    private List<Function> lift(ProgramMember member) throws ArchiveException {
        List<Function> functions = new ArrayList<>(1);
        for (Entry entry : member.owner.entries) {
            ClassNode node = read(entry);
            for (MethodNode method : node.methods) {
                if (method.name.equals(member.name)
                        && method.desc.equals(member.descriptor)
                        && method.instructions.size() > 0) {
                    boolean needsFrames = (node.version & 0xffff) <= Opcodes.V1_6;
                    if (needsFrames && !new ClassVerifier(node, index).checkInput(method)) {
                        return List.of();
                    }
                    Function function = Lifter.lift(Lifter.declare(node, Hierarchy.EMPTY), method, MOST_LINKS, false);
                    methods.put(function, member);
                    functions.add(function);
                }
            }
        }
        return List.copyOf(functions);
    }

    private ClassNode read(Entry entry) throws ArchiveException {
        ClassNode node = recent.get(entry);
        if (node == null) {
            node = new ClassNode();
            new ClassReader(entry.read()).accept(node, ClassReader.EXPAND_FRAMES | ClassReader.SKIP_DEBUG);
            recent.put(entry, node);
            if (recent.size() > RECENT_CLASSES) {
                recent.pollFirstEntry();
            }
        }
        return node;
    }
}

package dev.phin.api;

import dev.phin.archive.Container;
import dev.phin.archive.Entry;
import dev.phin.bytecode.Insns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Who calls the methods of one package, and so which of them run only once: those that no other package can call, and
 * that only static initializers call, directly or through more such methods, and outside any loop.
 */
final class Callers {
    private record Method(String owner, String name, String descriptor) {}

    /** A method handle counts as a call that repeats. */
    private record Site(Method caller, String calledOwner, boolean repeats) {}

    private final Map<Method, Integer> access = new HashMap<>();

    /** By the name and descriptor that they call. */
    private final Map<String, List<Site>> sites = new HashMap<>();

    private boolean isComplete = true;

    /** Reads the classes of a package, whose name ends in its slash. */
    Callers(Collection<Container> containers, String packageName) throws IOException {
        for (Container container : containers) {
            for (Entry entry : container.entries()) {
                String name = entry.className();
                if (name != null && packageOf(name).equals(packageName)) {
                    add(entry.read());
                }
            }
        }
    }

    static String packageOf(String className) {
        return className.substring(0, className.lastIndexOf('/') + 1);
    }

    boolean runsOnce(String owner, String name, String descriptor) {
        Set<Method> seen = new HashSet<>();
        Set<Method> once = new HashSet<>();
        // Depth first. A caller that is seen and not yet done lies on the path, and so recurs.
        List<Method> path = new ArrayList<>(List.of(new Method(owner, name, descriptor)));
        while (!path.isEmpty()) {
            Method method = path.getLast();
            seen.add(method);
            List<Site> calls = callsOf(method);
            if (!method.name.equals("<clinit>")
                    && (calls.isEmpty() || calls.stream().anyMatch(Site::repeats))) {
                return false;
            }
            Method next = calls.stream()
                    .map(Site::caller)
                    .filter(caller -> !once.contains(caller))
                    .findFirst()
                    .orElse(null);
            if (next == null) {
                once.add(path.removeLast());
            } else if (seen.contains(next)) {
                return false;
            } else {
                path.add(next);
            }
        }
        return isComplete;
    }

    /** None for a method that others can call, since those calls are not known. */
    private List<Site> callsOf(Method method) {
        int flags = access.getOrDefault(method, Opcodes.ACC_PUBLIC);
        boolean isExact = (flags & Opcodes.ACC_PRIVATE) != 0 || method.name.equals("<init>");
        if ((flags & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) != 0
                || (!isExact && (flags & Opcodes.ACC_STATIC) == 0)) {
            return List.of();
        }
        // A static method can also be called by the name of a subclass.
        return sites.getOrDefault(method.name + method.descriptor, List.of()).stream()
                .filter(site -> site.calledOwner.equals(method.owner)
                        || (!isExact
                                && !access.containsKey(new Method(site.calledOwner, method.name, method.descriptor))))
                .toList();
    }

    private void add(byte[] classFile) {
        try {
            ClassNode node = new ClassNode();
            new ClassReader(classFile).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
            node.methods.forEach(method -> add(new Method(node.name, method.name, method.desc), method));
        } catch (RuntimeException damagedOrTooNew) {
            isComplete = false;
        }
    }

    private void add(Method caller, MethodNode method) {
        access.merge(caller, method.access, (one, other) -> one.equals(other) ? one : Opcodes.ACC_PUBLIC);
        BitSet inLoops = inLoops(method);
        for (AbstractInsnNode insn : method.instructions) {
            switch (insn) {
                case MethodInsnNode call ->
                    add(
                            call.name + call.desc,
                            new Site(caller, call.owner, inLoops.get(method.instructions.indexOf(insn))));
                case InvokeDynamicInsnNode call -> {
                    addHandles(caller, call.bsm);
                    Stream.of(call.bsmArgs).forEach(argument -> addHandles(caller, argument));
                }
                case LdcInsnNode load -> addHandles(caller, load.cst);
                default -> {}
            }
        }
    }

    private void addHandles(Method caller, Object constant) {
        if (constant instanceof Handle handle) {
            add(handle.getName() + handle.getDesc(), new Site(caller, handle.getOwner(), true));
        } else if (constant instanceof ConstantDynamic dynamic) {
            addHandles(caller, dynamic.getBootstrapMethod());
            for (int i = 0; i < dynamic.getBootstrapMethodArgumentCount(); i++) {
                addHandles(caller, dynamic.getBootstrapMethodArgument(i));
            }
        }
    }

    private void add(String callee, Site site) {
        sites.computeIfAbsent(callee, _ -> new ArrayList<>(1)).add(site);
    }

    /** Each instruction of a loop lies under some jump back, or some handler that precedes its range's end. */
    private static BitSet inLoops(MethodNode method) {
        InsnList code = method.instructions;
        BitSet inLoops = new BitSet();
        for (AbstractInsnNode insn : code) {
            for (LabelNode target : Insns.targets(insn)) {
                inLoops.set(Math.min(code.indexOf(target), code.indexOf(insn)), code.indexOf(insn));
            }
        }
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            inLoops.set(Math.min(code.indexOf(range.handler), code.indexOf(range.end)), code.indexOf(range.end));
        }
        return inLoops;
    }
}

package dev.phin.engine;

import dev.phin.ir.Answer;
import dev.phin.ir.Hierarchy;
import dev.phin.ir.Member;
import dev.phin.ir.Recursion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Which methods of one class call which. A virtual call on a supertype or a subtype may reach the class's own method. */
final class CallGraph {
    private record Site(String caller, Member callee) {}

    /** By the name and descriptor of the method that they may reach. */
    private final Map<String, List<Site>> sites = new HashMap<>();

    CallGraph(ClassNode node, Hierarchy hierarchy) {
        Map<String, Boolean> related = new HashMap<>();
        // Any class may be behind equals or toString of Object, and few of those calls recur.
        related.put("java/lang/Object", false);
        Set<String> declared = new HashSet<>();
        node.methods.forEach(method -> declared.add(method.name + method.desc));
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode insn : method.instructions) {
                if (!(insn instanceof MethodInsnNode call) || !declared.contains(call.name + call.desc)) {
                    continue;
                }
                boolean isVirtual =
                        call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE;
                if (call.owner.equals(node.name)
                        || (isVirtual
                                && related.computeIfAbsent(
                                        call.owner, owner -> areRelated(owner, node.name, hierarchy)))) {
                    sites.computeIfAbsent(call.name + call.desc, _ -> new ArrayList<>())
                            .add(new Site(
                                    method.name + method.desc, new Member(call.owner, call.name, call.desc, call.itf)));
                }
            }
        }
    }

    Recursion recursionOf(MethodNode method) {
        String start = method.name + method.desc;
        Set<Member> calls = new HashSet<>();
        Set<String> callers = new HashSet<>();
        for (List<String> work = new ArrayList<>(List.of(start)); !work.isEmpty(); ) {
            for (Site site : sites.getOrDefault(work.removeLast(), List.of())) {
                calls.add(site.callee);
                if (callers.add(site.caller)) {
                    work.add(site.caller);
                }
            }
        }
        return callers.contains(start) ? new Recursion(calls, method.maxLocals) : Recursion.NONE;
    }

    private static boolean areRelated(String a, String b, Hierarchy hierarchy) {
        return hierarchy.isSubtype(a, b) == Answer.YES || hierarchy.isSubtype(b, a) == Answer.YES;
    }
}

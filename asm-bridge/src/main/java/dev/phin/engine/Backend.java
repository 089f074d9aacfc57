package dev.phin.engine;

import dev.phin.analysis.Relocking;
import dev.phin.bytecode.UnsupportedException;
import dev.phin.codegen.StackCode;
import dev.phin.codegen.mir.MachineInst;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Constant;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.lower.MethodLowerer;
import dev.phin.transform.extract.Helpers;
import dev.phin.verify.ClassVerifier;
import dev.phin.verify.VerifyException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Turns the functions of one class into verified methods of its node. */
public final class Backend {
    private static final int MAX_METHODS = 65_535;

    private final ClassNode node;
    private final ClassVerifier verifier;
    private final boolean forSize;
    private final Predicate<Constant> isNarrow;
    private final Map<Member, Function> helpers = new HashMap<>();
    private final IdentityHashMap<Function, Lowered> lowered = new IdentityHashMap<>();
    private final IdentityHashMap<Lowered, Integer> installed = new IdentityHashMap<>(2);

    /** A function's code, not yet verified, with its bytes and its calls of helpers. The far larger stack code is gone. */
    public record Lowered(
            Function function, MethodNode method, int size, List<Inst> helperCalls, boolean hasPlainAllocations) {}

    /** Make it once the passes have run. The predicate tells which constants {@code ldc} reaches with one byte. */
    public Backend(
            ClassNode node, ClassUnit unit, ClassVerifier verifier, boolean forSize, Predicate<Constant> isNarrow) {
        this.node = node;
        this.isNarrow = isNarrow;
        this.verifier = verifier;
        this.forSize = forSize;
        for (Function function : unit.functions()) {
            if (function.origin() != null) {
                helpers.put(unit.memberOf(function), function);
            }
        }
    }

    public Lowered lower(Function function) {
        StackCode code = StackCode.of(function, forSize);
        List<Inst> helperCalls = new ArrayList<>(0);
        for (MachineInst machineInst : code.insns()) {
            if (machineInst.kind == MachineInst.Kind.INST && Helpers.isCalledBy(machineInst.inst())) {
                helperCalls.add(machineInst.inst());
            }
        }
        return new Lowered(
                function,
                MethodLowerer.lower(function, code),
                code.size(isNarrow),
                helperCalls,
                code.hasPlainAllocations());
    }

    /**
     * Verifies a method and all the helpers that it needs, directly or not, and returns those. Throws if any of them
     * cannot be written.
     */
    public List<Lowered> verifyWithHelpers(Lowered root) {
        verify(root);
        List<Lowered> needed = new ArrayList<>();
        Set<Function> seen = Collections.newSetFromMap(new IdentityHashMap<>(2));
        for (int i = -1; i < needed.size(); i++) {
            for (Inst call : (i < 0 ? root : needed.get(i)).helperCalls()) {
                Function helper = helperCalledBy(call);
                if (helper != null && seen.add(helper)) {
                    needed.add(verified(helper));
                }
            }
        }
        return needed;
    }

    /** Puts verified code in the place of a method of the class, and adds those of its helpers that are not there yet. */
    public void install(int index, MethodNode root, List<Lowered> needed) {
        if (node.methods.size() + needed.size() > MAX_METHODS) {
            throw new UnsupportedException("its class has no room for more methods");
        }
        node.methods.set(index, root);
        for (Lowered helper : needed) {
            if (installed.putIfAbsent(helper, node.methods.size()) == null) {
                node.methods.add(helper.method());
            }
        }
    }

    /**
     * Lowers, verifies and installs a function that has no original to be measured against.
     *
     * @return whether HotSpot can pair its locks, and so compile it
     * @throws VerifyException if no JVM would link it
     */
    public boolean assemble(int index, Function function) {
        Lowered root = lower(function);
        verifier.checkInput(root.method());
        boolean locksPair = verifier.locksPair(root.method());
        install(index, root.method(), List.of());
        dropUnwantedFrames(node, root.method());
        return locksPair;
    }

    /** A helper's place among the methods of the class, which it then forgets; null if it has none. */
    @Nullable
    Integer takePlace(Lowered helper) {
        return installed.remove(helper);
    }

    void uninstallHelpers() {
        node.methods
                .subList(node.methods.size() - installed.size(), node.methods.size())
                .clear();
        installed.clear();
    }

    /** Checking needs frames in a class of any version, but an old one must not be written with them. */
    static void dropUnwantedFrames(ClassNode node, MethodNode method) {
        if ((node.version & 0xffff) < Opcodes.V1_6) {
            MethodLowerer.removeFrames(method);
        }
    }

    /** Null for one that an earlier run has added. */
    private @Nullable Function helperCalledBy(Inst call) {
        Member callee = call.member();
        ClassUnit unit = call.block().function().owner();
        Function helper = helpers.get(callee);
        if (helper == null && unit.declarationOf(callee) == null) {
            throw new IllegalStateException("a pass failed on its helper " + callee.name());
        }
        return helper;
    }

    private Lowered verified(Function helper) {
        Lowered known = lowered.get(helper);
        if (known == null) {
            known = lower(helper);
            verify(known);
            lowered.put(helper, known);
        }
        return known;
    }

    private void verify(Lowered lowered) {
        verifier.checkOutput(lowered.method());
        if (lowered.function().hasMonitors() && !verifier.locksPair(lowered.method())) {
            if (Relocking.occursIn(lowered.function())) {
                throw new UnsupportedException("it locks null, or an object that it has already locked");
            }
            throw new IllegalStateException(
                    "HotSpot could not pair the locks of " + lowered.function().name());
        }
    }
}

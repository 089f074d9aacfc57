package dev.phin.verify;

import dev.phin.bytecode.UnsupportedException;
import dev.phin.hierarchy.ClassHierarchy;
import dev.phin.hierarchy.ClassIndex;
import dev.phin.ir.Hierarchy;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Verifies the methods of one class, on one thread.
 *
 * <p>First give it every method of the input, also those that will be kept: it learns from them what the JVM will take
 * for granted. After that it accepts a rewritten method only if it links wherever the input did.
 */
public final class ClassVerifier {
    private final Subject subject;
    private final ClassHierarchy hierarchy;
    private final Evidence evidence;
    private final MergeLoads merges;

    public ClassVerifier(ClassNode node, ClassIndex index) {
        subject = new Subject(node);
        hierarchy = new ClassHierarchy(node, index);
        evidence = new Evidence(node.name, hierarchy);
        merges = new MergeLoads(subject, hierarchy, evidence.inferring);
    }

    /** The answers to {@link Hierarchy#verifiesAs} are complete once every input method has been checked. */
    public Hierarchy hierarchy() {
        return hierarchy;
    }

    /**
     * Checks a method that was read with expanded frames. In a class of version 50 or older, one without usable frames
     * is changed in place: it gets frames, and loses its subroutines and its dead code.
     *
     * @return false if the method may be right but no frames can be found for it, so that it must stay as it is
     * @throws VerifyException if no JVM would link it
     */
    public boolean checkInput(MethodNode method) {
        if (!hasCode(method)) {
            return true;
        }
        Code code = new Code(method);
        if (subject.version > Opcodes.V1_6 || (subject.version == Opcodes.V1_6 && passes(code, evidence.doubting))) {
            TypeChecker.check(subject, code, evidence.learning);
            return true;
        }
        hierarchy.doubtFrames();
        code.current = -1;
        code.require(FrameInference.localsUsed(subject, code) <= method.maxLocals, "a local is beyond max_locals");
        for (int i = 0; i < code.count; i++) { // that verifier checks the operands of dead code too
            code.current = i;
            StaticConstraints.check(subject, code, code.insns[i]);
        }
        code.current = -1;
        return addFrames(code, method.maxStack);
    }

    /**
     * Like {@link #checkInput}, for a method that comes from a bytecode generator. It may have any size, and its frames
     * and maximums, if it has any, are replaced.
     */
    public boolean checkGenerated(MethodNode method) {
        if (!hasCode(method)) {
            return true;
        }
        Code code = new Code(method);
        method.maxLocals = FrameInference.localsUsed(subject, code);
        if (method.localVariables != null) {
            for (LocalVariableNode variable : method.localVariables) {
                method.maxLocals = Math.max(
                        method.maxLocals,
                        variable.index + Type.getType(variable.desc).getSize());
            }
        }
        return addFrames(code, Integer.MAX_VALUE);
    }

    /**
     * Checks a method that is about to be written. It needs expanded frames in a class of any version.
     *
     * @throws VerifyException if it might fail to link where the input linked
     * @throws UnsupportedException if the input links without some class only thanks to the order of its code
     */
    public void checkOutput(MethodNode method) {
        Code code = new Code(method);
        TypeChecker.check(subject, code, evidence.proving);
        StaticConstraints.checkTables(subject, code);
        if (subject.version < Opcodes.V1_6 || hierarchy.hasDoubtfulFrames()) {
            merges.check(code);
        }
    }

    /** Can HotSpot pair the monitors of this checked method? It never compiles one whose monitors it cannot. */
    public boolean locksPair(MethodNode method) {
        return LockPairing.succeeds(subject, method);
    }

    private static boolean hasCode(MethodNode method) {
        return (method.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0 || method.instructions.size() > 0;
    }

    private boolean passes(Code code, Rules rules) {
        try {
            TypeChecker.check(subject, code, rules);
            return true;
        } catch (VerifyException e) {
            return false;
        }
    }

    private boolean addFrames(Code code, int stackLimit) {
        try {
            return infer(code, stackLimit);
        } catch (UnsupportedException tooLarge) {
            return false;
        }
    }

    private boolean infer(Code original, int stackLimit) {
        Code code = original;
        FrameInference inference;
        if (Subroutines.occurIn(original)) {
            try {
                code = new Code(Subroutines.inline(original.method));
                inference = new FrameInference(subject, hierarchy, code, evidence.inferring);
            } catch (RuntimeException | StackOverflowError e) { // subroutines allow more than their copies can show
                return false;
            }
        } else {
            inference = new FrameInference(subject, hierarchy, code, evidence.inferring);
        }
        code.require(inference.maxStack() <= stackLimit, "the stack grows beyond max_stack");
        if (subject.version <= Opcodes.V1_6) {
            merges.learn(code, subject.version < Opcodes.V1_6 && code == original);
        }
        if (!inference.isExpressible()) {
            return false;
        }
        inference.apply();
        MethodNode method = original.method;
        method.maxStack = inference.maxStack();
        if (code != original) {
            method.instructions = code.method.instructions;
            method.tryCatchBlocks = code.method.tryCatchBlocks;
            method.localVariables = code.method.localVariables;
            method.visibleLocalVariableAnnotations = null;
            method.invisibleLocalVariableAnnotations = null;
        }
        Code framed = new Code(method);
        return passes(framed, evidence.doubting) && passes(framed, evidence.learning);
    }
}

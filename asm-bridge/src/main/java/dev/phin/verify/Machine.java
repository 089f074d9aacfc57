package dev.phin.verify;

import static dev.phin.verify.Types.HALF;
import static dev.phin.verify.Types.INT;
import static dev.phin.verify.Types.OBJECT;

import dev.phin.verify.Types.Signature;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Runs instructions on types instead of values, by the rules of JVMS 4.10.1.9. It knows nothing of control flow. */
final class Machine implements Opcodes {
    private static final Types.Basic[] PRIMITIVES = {INT, Types.LONG, Types.FLOAT, Types.DOUBLE};
    private static final String[] NEW_ARRAYS = {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
    private static final String OBJECTS = "[Ljava/lang/Object;";

    final State state;
    /** The deepest that the stack has been. */
    int deepest;
    /** Set whenever a local changes, so that handlers need checking only then. */
    boolean localsChanged = true;

    private final Subject subject;
    private final String self;
    private final Code code;
    private final Rules rules;
    private final @Nullable Object result;

    /** Starts at the method's entry. */
    Machine(Subject subject, Code code, Rules rules) {
        this.subject = subject;
        this.code = code;
        this.rules = rules;
        self = subject.node.name;
        state = State.blank(code.method.maxLocals);
        Signature signature = subject.signature(code.method.desc);
        result = signature.result;
        int slot = 0;
        if (!isStatic(subject, code)) {
            state.beforeSuper = code.method.name.equals("<init>") && !self.equals(OBJECT);
            store(slot++, state.beforeSuper ? Types.UNINITIALIZED_THIS : self);
        }
        for (Object argument : signature.arguments) {
            store(slot, argument);
            slot += Types.size(argument);
        }
    }

    /** Old JVMs ignored the flags of a class initializer. */
    static boolean isStatic(Subject subject, Code code) {
        return (code.method.access & ACC_STATIC) != 0
                || (subject.version < V1_7 && code.method.name.equals("<clinit>"));
    }

    void execute(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        Signature fixed = StackEffects.fixed(opcode);
        if (fixed != null && opcode != IINC) {
            popArguments(fixed);
            push(fixed.result);
            return;
        }
        switch (opcode) {
            case ALOAD -> loadReference(((VarInsnNode) instruction).var);
            case ILOAD, LLOAD, FLOAD, DLOAD -> push(load(((VarInsnNode) instruction).var, PRIMITIVES[opcode - ILOAD]));
            case IINC -> load(((IincInsnNode) instruction).var, INT);
            case ISTORE, LSTORE, FSTORE, DSTORE ->
                store(((VarInsnNode) instruction).var, pop(PRIMITIVES[opcode - ISTORE]));
            case ASTORE -> store(((VarInsnNode) instruction).var, popStorable());
            case ACONST_NULL -> push(instruction instanceof Subroutines.Call call ? call.address : Types.NULL);
            case LDC -> push(typeOf(((LdcInsnNode) instruction).cst));
            case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> access((FieldInsnNode) instruction);
            case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE -> invoke((MethodInsnNode) instruction);
            case INVOKEDYNAMIC -> {
                Signature signature = subject.signature(((InvokeDynamicInsnNode) instruction).desc);
                popArguments(signature);
                push(signature.result);
            }
            case POP, POP2, DUP, DUP_X1, DUP_X2, DUP2, DUP2_X1, DUP2_X2, SWAP -> shuffle(opcode);
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN -> leave(opcode);
            case IFNULL, IFNONNULL -> popReference();
            case MONITORENTER, MONITOREXIT -> popIdentity();
            case IF_ACMPEQ, IF_ACMPNE -> {
                popIdentity();
                popIdentity();
            }
            case NEW -> push(instruction);
            case CHECKCAST -> {
                pop(OBJECT);
                push(((TypeInsnNode) instruction).desc);
            }
            default -> executeOnArray(instruction);
        }
    }

    private void executeOnArray(AbstractInsnNode instruction) {
        switch (instruction.getOpcode()) {
            case AALOAD -> {
                pop(INT);
                Object array = pop(OBJECTS);
                push(array == Types.NULL ? array : Union.component(array));
            }
            case AASTORE -> {
                pop(OBJECT);
                pop(INT);
                pop(OBJECTS);
            }
            case BALOAD -> {
                pop(INT);
                popBytes();
                push(INT);
            }
            case BASTORE -> {
                pop(INT);
                pop(INT);
                popBytes();
            }
            case ARRAYLENGTH -> {
                Object array = pop(OBJECT);
                if (array != Types.NULL
                        && !Union.holdsReferences(array)
                        && !array.toString().startsWith("[")) {
                    throw mismatch("an array", array);
                }
                push(INT);
            }
            case NEWARRAY -> {
                pop(INT);
                push(NEW_ARRAYS[((IntInsnNode) instruction).operand - T_BOOLEAN]);
            }
            case ANEWARRAY -> {
                pop(INT);
                push(Types.arrayOf(((TypeInsnNode) instruction).desc));
            }
            case MULTIANEWARRAY -> {
                MultiANewArrayInsnNode allocation = (MultiANewArrayInsnNode) instruction;
                for (int i = 0; i < allocation.dims; i++) {
                    pop(INT);
                }
                push(allocation.desc);
            }
            case Subroutines.RETURN_CHECK -> Subroutines.checkReturn(code, (VarInsnNode) instruction, state);
            default -> throw code.error("this instruction cannot be checked against frames");
        }
    }

    boolean isAssignable(Object from, Object to) {
        if (from.equals(to) || to == Types.TOP) {
            return true;
        }
        if (!(to instanceof String target)) {
            return false;
        }
        if (from instanceof String source) {
            return target.equals(OBJECT) || rules.isAssignable(source, target);
        }
        return from == Types.NULL || (from instanceof Union union && union.demand(target, rules));
    }

    private void push(@Nullable Object type) {
        if (type != null) {
            state.push(type);
            if (Types.size(type) == 2) {
                state.push(HALF);
            }
            deepest = Math.max(deepest, state.depth);
        }
    }

    private Object popSlot() {
        code.require(state.depth > 0, "the stack is empty");
        return state.stack[--state.depth];
    }

    private Object pop(Object wanted) {
        Object found = popSlot();
        if (found == HALF) {
            found = popSlot();
        }
        if (!isAssignable(found, wanted)) {
            throw mismatch(Types.describe(wanted), found);
        }
        return found;
    }

    private void popArguments(Signature signature) {
        for (int i = signature.arguments.length - 1; i >= 0; i--) {
            pop(signature.arguments[i]);
        }
    }

    private Object popReference() {
        Object found = popSlot();
        if (!Types.isReference(found)) {
            throw mismatch("a reference", found);
        }
        return found;
    }

    /** Only the verifier that checks frames lets code lock or compare an uninitialized object. */
    private void popIdentity() {
        Object found = popReference();
        if (subject.version < V1_6 && !Types.isObject(found)) {
            throw mismatch("an initialized object", found);
        }
    }

    private Object popStorable() {
        boolean isAddress = state.depth > 0 && state.stack[state.depth - 1] instanceof Subroutines.Address;
        return isAddress ? popSlot() : popReference();
    }

    private void popBytes() {
        Object array = popSlot();
        if (array != Types.NULL && !array.equals("[B") && !array.equals("[Z")) {
            throw mismatch("an array of bytes or booleans", array);
        }
    }

    private VerifyException mismatch(String wanted, Object found) {
        return code.error("needs " + wanted + " but finds " + Types.describe(found));
    }

    private Object load(int slot, Types.Basic wanted) {
        if (state.local(slot) != wanted) {
            throw mismatch(Types.describe(wanted) + " in local " + slot, state.local(slot));
        }
        return wanted;
    }

    private void loadReference(int slot) {
        if (!Types.isReference(state.local(slot))) {
            throw mismatch("a reference in local " + slot, state.local(slot));
        }
        push(state.locals[slot]);
    }

    private void store(int slot, Object type) {
        Object[] locals = state.locals;
        int last = slot + Types.size(type) - 1;
        code.require(last < locals.length, "a local is beyond max_locals");
        if (type.equals(locals[slot])) {
            return;
        }
        if (locals[slot] == HALF && Types.size(locals[slot - 1]) == 2) { // a half is left where a long meets a double
            locals[slot - 1] = Types.TOP;
        }
        if (Types.size(locals[last]) == 2) {
            locals[last + 1] = Types.TOP;
        }
        state.set(last, HALF);
        state.set(slot, type);
        localsChanged = true;
    }

    private void shuffle(int opcode) {
        int moved = state.depth - StackEffects.moved(opcode);
        int base = moved - StackEffects.under(opcode);
        code.require(base >= 0, "the stack is too short");
        code.require(state.stack[moved] != HALF && state.stack[base] != HALF, "splits a long or a double");
        for (int i = base; i < state.depth; i++) {
            code.require(state.stack[i] != Types.TOP, "needs a value but finds top");
        }
        state.shuffle(opcode);
        deepest = Math.max(deepest, state.depth);
    }

    private void leave(int opcode) {
        if (opcode == RETURN) {
            code.require(result == null, "the method must return a value");
            code.require(!state.beforeSuper, "the constructor returns before it calls another");
        } else if (opcode == ARETURN ? result instanceof String : result == PRIMITIVES[opcode - IRETURN]) {
            pop(Objects.requireNonNull(result));
        } else {
            throw code.error("does not fit the method's return type");
        }
    }

    private Object typeOf(Object constant) {
        return switch (constant) {
            case String _ -> "java/lang/String";
            case Type type -> type.getSort() == Type.METHOD ? "java/lang/invoke/MethodType" : "java/lang/Class";
            case Handle _ -> "java/lang/invoke/MethodHandle";
            case ConstantDynamic dynamic -> fieldType(dynamic.getDescriptor());
            case Long _ -> Types.LONG;
            case Double _ -> Types.DOUBLE;
            case Float _ -> Types.FLOAT;
            default -> INT;
        };
    }

    private Object fieldType(String descriptor) {
        Object type = subject.signature(descriptor).result;
        if (type == null) {
            throw code.error("a value cannot be void");
        }
        return type;
    }

    private void access(FieldInsnNode field) {
        int opcode = field.getOpcode();
        Object type = fieldType(field.desc);
        if (opcode == PUTSTATIC || opcode == PUTFIELD) {
            pop(type);
        }
        if (opcode == PUTFIELD && state.depth > 0 && state.stack[state.depth - 1] == Types.UNINITIALIZED_THIS) {
            boolean own = field.owner.equals(self) && subject.declaresField(field.name, field.desc);
            code.require(own, "before super(), a constructor may store only to its class's own fields");
            popSlot();
        } else if (opcode == GETFIELD || opcode == PUTFIELD) {
            checkReceiver(pop(field.owner), field.owner, field.name, field.desc);
        }
        if (opcode == GETSTATIC || opcode == GETFIELD) {
            push(type);
        }
    }

    private void invoke(MethodInsnNode call) {
        Signature signature = subject.signature(call.desc);
        popArguments(signature);
        if (call.name.equals("<init>")) {
            construct(call);
        } else if (call.getOpcode() == INVOKEVIRTUAL) {
            checkReceiver(pop(call.owner), call.owner, call.name, call.desc);
        } else if (call.getOpcode() == INVOKEINTERFACE) {
            if (pop(call.owner) instanceof Union union) {
                union.noteInterface(call.owner);
            }
        } else if (call.getOpcode() == INVOKESPECIAL) {
            boolean direct = call.owner.equals(self)
                    || call.owner.equals(subject.node.superName)
                    || subject.node.interfaces.contains(call.owner);
            code.require(direct || (!call.itf && isAssignable(self, call.owner)), "the owner is not a supertype");
            pop(self);
        }
        push(signature.result);
    }

    private void construct(MethodInsnNode call) {
        Object receiver = popSlot();
        if (receiver == Types.UNINITIALIZED_THIS) {
            boolean allowed = call.owner.equals(self) || call.owner.equals(subject.node.superName);
            code.require(allowed, "a constructor must call one of its class or of the superclass");
            state.replace(receiver, self);
            state.beforeSuper = false;
        } else if (receiver instanceof TypeInsnNode allocation && allocation.desc.equals(call.owner)) {
            checkReceiver(call.owner, call.owner, call.name, call.desc);
            state.replace(receiver, call.owner);
        } else {
            throw mismatch("uninitialized " + call.owner, receiver);
        }
        localsChanged = true;
    }

    private void checkReceiver(Object receiver, String owner, String name, String descriptor) {
        if (receiver instanceof Union union) {
            union.demandReceiver(owner, name, descriptor);
        } else if (receiver instanceof String type && !type.equals(self) && !owner.equals(self)) {
            boolean clonesArray = type.charAt(0) == '[' && name.equals("clone");
            if (!clonesArray && !rules.isReceiver(type, owner, name, descriptor)) {
                throw mismatch(self + " to reach the protected " + owner + "." + name, receiver);
            }
        }
    }
}

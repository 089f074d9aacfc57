package dev.phin.lift;

import dev.phin.ir.CallSite;
import dev.phin.ir.Constant;
import dev.phin.ir.Member;
import dev.phin.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Turns ASM's constants into the IR's, and back. */
public final class Constants {
    private Constants() {}

    public static Constant lift(Object constant) {
        if (constant instanceof String text) {
            return new Constant.Text(text);
        } else if (constant instanceof Integer number) {
            return Constant.Numeric.of(number.intValue());
        } else if (constant instanceof Long number) {
            return Constant.Numeric.of(number.longValue());
        } else if (constant instanceof Float number) {
            return Constant.Numeric.of(number.floatValue());
        } else if (constant instanceof Double number) {
            return Constant.Numeric.of(number.doubleValue());
        } else if (constant instanceof org.objectweb.asm.Type type) {
            return type.getSort() == org.objectweb.asm.Type.METHOD
                    ? new Constant.MethodType(type.getDescriptor())
                    : new Constant.ClassName(type.getInternalName());
        } else if (constant instanceof Handle handle) {
            return lift(handle);
        }
        ConstantDynamic dynamic = (ConstantDynamic) constant;
        List<Constant> arguments = new ArrayList<>();
        for (int i = 0; i < dynamic.getBootstrapMethodArgumentCount(); i++) {
            arguments.add(lift(dynamic.getBootstrapMethodArgument(i)));
        }
        return new Constant.Dynamic(
                dynamic.getName(), dynamic.getDescriptor(), lift(dynamic.getBootstrapMethod()), arguments);
    }

    static CallSite lift(InvokeDynamicInsnNode call) {
        List<Constant> arguments = new ArrayList<>(call.bsmArgs.length);
        for (Object argument : call.bsmArgs) {
            arguments.add(lift(argument));
        }
        return new CallSite(call.name, call.desc, lift(call.bsm), arguments);
    }

    private static Constant.Handle lift(Handle handle) {
        return new Constant.Handle(
                handle.getTag(),
                new Member(handle.getOwner(), handle.getName(), handle.getDesc(), handle.isInterface()));
    }

    /** Null has no form in the constant pool. */
    public static Object lower(Constant constant) {
        if (constant instanceof Constant.Text text) {
            return text.value();
        } else if (constant instanceof Constant.Numeric number) {
            return lower(number);
        } else if (constant instanceof Constant.ClassName type) {
            return org.objectweb.asm.Type.getObjectType(type.name());
        } else if (constant instanceof Constant.MethodType type) {
            return org.objectweb.asm.Type.getMethodType(type.descriptor());
        } else if (constant instanceof Constant.Handle handle) {
            return lower(handle);
        }
        Constant.Dynamic dynamic = (Constant.Dynamic) constant;
        return new ConstantDynamic(
                dynamic.name(), dynamic.descriptor(), lower(dynamic.bootstrap()), lower(dynamic.arguments()));
    }

    public static Handle lower(Constant.Handle handle) {
        Member member = handle.member();
        return new Handle(handle.kind(), member.owner(), member.name(), member.descriptor(), member.onInterface());
    }

    public static Object[] lower(List<Constant> constants) {
        Object[] lowered = new Object[constants.size()];
        for (int i = 0; i < lowered.length; i++) {
            lowered[i] = lower(constants.get(i));
        }
        return lowered;
    }

    private static Object lower(Constant.Numeric number) {
        Type.Kind kind = number.type().kind();
        if (kind == Type.Kind.INT) {
            return number.asInt();
        } else if (kind == Type.Kind.LONG) {
            return number.bits();
        } else if (kind == Type.Kind.FLOAT) {
            return number.asFloat();
        }
        return number.asDouble();
    }
}

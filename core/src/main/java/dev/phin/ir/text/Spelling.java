package dev.phin.ir.text;

import dev.phin.ir.Constant;
import dev.phin.ir.Member;
import dev.phin.ir.Type;
import java.util.List;

/** The text of types, constants and references. {@link Terms} reads it back. */
final class Spelling {
    private Spelling() {}

    static String type(Type type) {
        return switch (type.kind()) {
            case VOID, INT, LONG, FLOAT, DOUBLE, NULL -> type.name();
            case REFERENCE -> Syntax.className(type.name());
            case UNINITIALIZED, UNINITIALIZED_THIS -> Syntax.spell(type.kind()) + " " + Syntax.className(type.name());
        };
    }

    /** Each flag followed by a space. */
    static String flags(int access, List<String> names) {
        StringBuilder out = new StringBuilder();
        for (int bit = 0; bit < Integer.SIZE; bit++) {
            if ((access & 1 << bit) != 0) {
                boolean named = bit < names.size() && !names.get(bit).isEmpty();
                out.append(named ? names.get(bit) : "0x" + Integer.toHexString(1 << bit))
                        .append(' ');
            }
        }
        return out.toString();
    }

    static String signature(String name, String descriptor) {
        String text = Syntax.descriptor(descriptor);
        return Syntax.memberName(name) + (text.startsWith("(") ? "" : ":") + text;
    }

    static String member(Member member, boolean interfaceIsImplied) {
        return (member.onInterface() && !interfaceIsImplied ? "interface " : "") + Syntax.className(member.owner())
                + "." + signature(member.name(), member.descriptor());
    }

    static String linkage(String name, String descriptor, Constant.Handle bootstrap, List<Constant> arguments) {
        StringBuilder out = new StringBuilder(signature(name, descriptor));
        out.append(" by ").append(handle(bootstrap)).append(" {");
        for (int i = 0; i < arguments.size(); i++) {
            out.append(i == 0 ? "" : ", ").append(constant(arguments.get(i)));
        }
        return out.append('}').toString();
    }

    static String constant(Constant constant) {
        return switch (constant) {
            case Constant.Numeric number -> number(number);
            case Constant.Text(String value) -> Syntax.quote(value);
            case Constant.ClassName(String name) -> "class " + Syntax.className(name);
            case Constant.MethodType(String descriptor) -> "method_type " + Syntax.descriptor(descriptor);
            case Constant.Handle handle -> "handle " + handle(handle);
            case Constant.Dynamic it ->
                "dynamic " + linkage(it.name(), it.descriptor(), it.bootstrap(), it.arguments());
            case Constant.Null _ -> "null";
        };
    }

    private static String handle(Constant.Handle handle) {
        return Syntax.HANDLE_KINDS.get(handle.kind() - 1) + " " + member(handle.member(), false);
    }

    private static String number(Constant.Numeric number) {
        if (number.type().equals(Type.FLOAT)) {
            boolean oddNaN = Float.floatToIntBits(number.asFloat()) != number.asInt();
            return oddNaN ? "NaNf(0x" + Integer.toHexString(number.asInt()) + ")" : number.asFloat() + "f";
        }
        if (number.type().equals(Type.DOUBLE)) {
            boolean oddNaN = Double.doubleToLongBits(number.asDouble()) != number.bits();
            return oddNaN ? "NaN(0x" + Long.toHexString(number.bits()) + ")" : Double.toString(number.asDouble());
        }
        return number.bits() + (number.type().equals(Type.LONG) ? "L" : "");
    }
}

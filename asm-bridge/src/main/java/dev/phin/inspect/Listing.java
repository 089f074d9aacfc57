package dev.phin.inspect;

import dev.phin.ir.text.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.util.Printer;

/**
 * A method's bytecode in printable ASCII: a line for each instruction, as in {@code 7: ifeq #20 @12}, with its offset
 * and its source line. Short and wide forms of an opcode go by the plain one's name.
 */
public record Listing(String name, String descriptor, String text) {
    /** The methods of a class that have code. */
    public static List<Listing> of(byte[] classFile) {
        List<Integer> offsets = new ArrayList<>();
        ClassNode node = new ClassNode();
        new ClassReader(classFile) {
            @Override
            protected void readBytecodeInstructionOffset(int offset) {
                offsets.add(offset);
            }
        }.accept(node, ClassReader.SKIP_FRAMES);
        Deque<Integer> remaining = new ArrayDeque<>(offsets);
        List<Listing> listings = new ArrayList<>();
        for (MethodNode method : node.methods) {
            if (method.instructions.size() > 0) {
                listings.add(new Listing(method.name, method.desc, print(method, remaining)));
            }
        }
        return listings;
    }

    private static String print(MethodNode method, Deque<Integer> offsets) {
        Map<AbstractInsnNode, String> places = new HashMap<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn.getOpcode() >= 0) {
                String place = "#" + offsets.pop();
                places.put(insn, place);
                for (AbstractInsnNode at = insn.getPrevious();
                        at != null && at.getOpcode() < 0;
                        at = at.getPrevious()) {
                    places.put(at, place);
                }
            }
        }
        Printing printing = new Printing(places);
        StringBuilder out = new StringBuilder(Syntax.escape(method.name + method.desc)).append(" {\n");
        String line = "";
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof LineNumberNode number) {
                line = " @" + number.line;
            } else if (insn.getOpcode() >= 0) {
                out.append("  " + printing.place(insn).substring(1) + ": ");
                out.append(Printer.OPCODES[insn.getOpcode()].toLowerCase(Locale.ROOT));
                out.append(printing.operands(insn) + line + "\n" + printing.cases(insn));
            }
        }
        for (TryCatchBlockNode entry : method.tryCatchBlocks) {
            out.append("  catch " + (entry.type == null ? "any" : Syntax.escape(entry.type)));
            out.append(" from " + printing.place(entry.start) + " to " + printing.place(entry.end));
            out.append(": " + printing.place(entry.handler) + "\n");
        }
        return out.append("}\n").toString();
    }

    private record Printing(Map<AbstractInsnNode, String> places) {
        String place(AbstractInsnNode insn) {
            return places.getOrDefault(insn, "end");
        }

        String operands(AbstractInsnNode insn) {
            return switch (insn) {
                case VarInsnNode it -> " " + it.var;
                case IincInsnNode it -> " " + it.var + ", " + it.incr;
                case IntInsnNode it
                when it.getOpcode() == Opcodes.NEWARRAY ->
                    " " + Printer.TYPES[it.operand].substring(2).toLowerCase(Locale.ROOT);
                case IntInsnNode it -> " " + it.operand;
                case JumpInsnNode it -> " " + place(it.label);
                case TypeInsnNode it -> Syntax.escape(" " + it.desc);
                case MultiANewArrayInsnNode it -> Syntax.escape(" " + it.desc + ", " + it.dims);
                case FieldInsnNode it -> Syntax.escape(" " + it.owner + "." + it.name + ":" + it.desc);
                case MethodInsnNode it -> Syntax.escape(" " + it.owner + "." + it.name + it.desc);
                case InvokeDynamicInsnNode it ->
                    Syntax.escape(" " + it.name + it.desc + " by " + it.bsm.getOwner() + "." + it.bsm.getName());
                case LdcInsnNode it -> " " + constant(it.cst);
                default -> "";
            };
        }

        private static String constant(Object value) {
            if (value instanceof String text) {
                return '"' + Syntax.escape(text) + '"';
            }
            return Syntax.escape(value + (value instanceof Long ? "L" : value instanceof Float ? "f" : ""));
        }

        String cases(AbstractInsnNode insn) {
            StringBuilder out = new StringBuilder();
            if (insn instanceof TableSwitchInsnNode it) {
                for (int i = 0; i < it.labels.size(); i++) {
                    out.append("      case " + (it.min + i) + ": " + place(it.labels.get(i)) + "\n");
                }
                out.append("      default: " + place(it.dflt) + "\n");
            } else if (insn instanceof LookupSwitchInsnNode it) {
                for (int i = 0; i < it.labels.size(); i++) {
                    out.append("      case " + it.keys.get(i) + ": " + place(it.labels.get(i)) + "\n");
                }
                out.append("      default: " + place(it.dflt) + "\n");
            }
            return out.toString();
        }
    }
}

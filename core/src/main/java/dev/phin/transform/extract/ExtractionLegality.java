package dev.phin.transform.extract;

import dev.phin.analysis.StackInspection;
import dev.phin.ir.Answer;
import dev.phin.ir.ClassUnit;
import dev.phin.ir.Function;
import dev.phin.ir.Inst;
import dev.phin.ir.Member;
import dev.phin.ir.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What must stay in its method, whatever the region. */
final class ExtractionLegality {
    private static final int FIRST_WITH_INTERFACE_CODE = 52;
    private static final int FIRST_WITH_STRICT_FINALS = 53;

    private final Function function;

    ExtractionLegality(Function function) {
        this.function = function;
    }

    /** Why the class can take no helper at all, or null. */
    static @Nullable Obstacle of(ClassUnit owner) {
        if (!owner.isInterface()) {
            return null;
        }
        if (owner.version() < FIRST_WITH_INTERFACE_CODE) {
            return Obstacle.OLD_INTERFACE;
        }
        List<ClassUnit.Declaration> methods = owner.methods();
        boolean hasMethod = methods.size() != 1 || !methods.getFirst().name().equals("<clinit>");
        return hasMethod || !owner.hierarchy().maySerialize() ? null : Obstacle.SERIAL_INTERFACE;
    }

    @Nullable
    Obstacle of(Inst inst) {
        Op op = inst.op();
        if (op == Op.PUT_FIELD || op == Op.PUT_STATIC) {
            return isFinal(inst.member()) ? Obstacle.FINAL_STORE : null;
        }
        if (inst.initializesThis()) {
            return Obstacle.SUPER_CALL;
        }
        boolean mayMisname = TypeLegalizer.isUnwritable(function) && StackInspection.logs(inst);
        return !mayMisname && StackInspection.isDoneBy(inst) ? Obstacle.STACK_INSPECTION : null;
    }

    private boolean isFinal(Member field) {
        ClassUnit owner = function.owner();
        // In a constructor of any version, HotSpot orders the object's publication only after stores that it sees
        // there. And it never takes a static final for a constant if another method than the initializer stores to it.
        boolean initializes =
                function.isConstructor() || (function.isClassInitializer() && !TypeLegalizer.isUnwritable(function));
        return (initializes || owner.version() >= FIRST_WITH_STRICT_FINALS)
                && owner.hasFinalFieldNamed(field.name())
                && owner.hierarchy().isSubtype(field.owner(), owner.name()) != Answer.NO;
    }
}

package example;

import dev.phin.ir.Function;
import dev.phin.pass.Context;
import dev.phin.pass.Pass;

public class Probe implements Pass {
    @Override
    public String name() {
        return "probe";
    }

    @Override
    public String description() {
        return "says that it ran";
    }

    @Override
    public void run(Function function, Context context) {
        System.out.println("The probe ran");
    }
}

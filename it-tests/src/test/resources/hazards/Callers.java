package hazards;

import static hazards.Main.*;

import java.lang.invoke.MethodHandles;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Code that asks who is running. */
final class Callers {
    static void run() {
        Logger logger = Logger.getAnonymousLogger();
        logger.setUseParentHandlers(false);
        logger.addHandler(new Handler() {
            @Override public void publish(LogRecord record) { say(record.getSourceMethodName()); }
            @Override public void flush() {}
            @Override public void close() {}
        });
        large(logger, 1);
        say(whoAmI());
    }

    static void large(Logger logger, int x) {
        x += step(x) * step(x + 1) + step(x + 2) * step(x + 3) + step(x + 4) * step(x + 5);
        say(new Throwable().getStackTrace()[0].getMethodName());
        x += step(x) * step(x + 1) + step(x + 2) * step(x + 3) + step(x + 4) * step(x + 6);
        say(Thread.currentThread().getStackTrace()[1].getMethodName());
        x += step(x) * step(x + 1) + step(x + 2) * step(x + 3) + step(x + 4) * step(x + 7);
        say(StackWalker.getInstance().walk(frames -> frames.findFirst()).get().getMethodName());
        logger.info("logged");
        say(MethodHandles.lookup().lookupClass());
        step(x);
    }

    private static String whoAmI() {
        return Thread.currentThread().getStackTrace()[1].getMethodName();
    }
}

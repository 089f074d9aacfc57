package hazards;

import static hazards.Main.*;

final class EndlessLoops {
    static void run() throws InterruptedException {
        Thread thread = new Thread(() -> count(1));
        thread.setDaemon(true);
        thread.start();
        thread.join(100);
        say(thread.isAlive());
    }

    /** An odd number never gets to zero in steps of two. */
    static void count(int from) {
        for (int i = from; i != 0; i += 2) {}
    }
}

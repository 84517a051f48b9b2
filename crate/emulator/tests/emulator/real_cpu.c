// Runs cases on the real CPU, in a 32-bit Linux process: reads each from standard input, and writes
// it back as the CPU left it. Every case ends in a signal, as `int3` surrounds its code.
// It uses no C library, so that no 32-bit one has to be installed.

typedef unsigned Word;

#define CODE ((unsigned char *)0x20000000)
#define DATA ((unsigned char *)0x20002000)

// real_cpu.rs has the same layout.
static struct {
    Word gpr[8];
    Word xmm[16];
    Word eflags, eip, signal;
    unsigned char code[128], data[256];
} state __attribute__((used));

enum { EXIT = 1, READ = 3, WRITE = 4, MMAP = 90, RT_SIGACTION = 174, SIGALTSTACK = 186 };
enum { SIGILL = 4, SIGTRAP = 5, SIGBUS = 7, SIGFPE = 8, SIGSEGV = 11 };

// `run` loads the state and jumps to the code. `save` stores it and returns from `run`.
void run(void), save(void), return_from_signal(void);
static Word host_esp __attribute__((used));
__asm__(".intel_syntax noprefix\n"
        "run: pusha\n"
        "  mov [host_esp], esp\n"
        // The high halves get junk, which no result may depend on.
        "  .irp n, 0,1,2,3,4,5,6,7\n movq xmm\\n, [state+32+8*\\n]\n movhps xmm\\n, [state+4*\\n]\n .endr\n"
        "  push [state+96]\n popf\n"
        "  .set at, 0\n .irp name, eax,ecx,edx,ebx,esp,ebp,esi,edi\n mov \\name, [state+at]\n .set at, at+4\n .endr\n"
        "  jmp [state+100]\n"
        "save:\n"
        "  .set at, 0\n .irp name, eax,ecx,edx,ebx,esp,ebp,esi,edi\n mov [state+at], \\name\n .set at, at+4\n .endr\n"
        "  mov esp, [host_esp]\n"
        "  pushf\n pop [state+96]\n"
        "  .irp n, 0,1,2,3,4,5,6,7\n movq [state+32+8*\\n], xmm\\n\n .endr\n"
        "  popa\n ret\n"
        "return_from_signal: mov eax, 173\n int 0x80\n"
        ".att_syntax\n");

static int system_call(int number, Word first, Word second, Word third, Word fourth) {
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second), "d"(third), "S"(fourth) : "memory");
    return number;
}

static void on_signal(int signal, void *information, Word *context) {
    enum { SAVED_EIP = 19 };
    state.signal = signal;
    state.eip = context[SAVED_EIP] - (signal == SIGTRAP);
    context[SAVED_EIP] = (Word)save;
}

static int transfer(int direction, int file) {
    for (Word done = 0; done < sizeof state;) {
        int count = system_call(direction, file, (Word)&state + done, sizeof state - done, 0);
        if (count <= 0) return 0;
        done += count;
    }
    return 1;
}

static void copy(volatile unsigned char *to, const unsigned char *from, Word count) {
    while (count--) *to++ = *from++;
}

void _start(void) {
    // Readable, writable and executable; private, fixed and anonymous.
    Word mapping[] = {(Word)CODE, 0x3000, 7, 0x32, -1, 0};
    if (system_call(MMAP, (Word)mapping, 0, 0, 0) != (int)CODE) system_call(EXIT, 1, 0, 0, 0);

    static unsigned char signal_stack[1 << 16];
    Word stack[] = {(Word)signal_stack, 0, sizeof signal_stack};
    system_call(SIGALTSTACK, (Word)stack, 0, 0, 0);
    // SA_SIGINFO, SA_RESTORER and SA_ONSTACK.
    Word action[] = {(Word)on_signal, 0x0c000004, (Word)return_from_signal, 0, 0};
    static const Word signals[] = {SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV};
    for (int index = 0; index < 5; index++) system_call(RT_SIGACTION, signals[index], (Word)action, 0, 8);

    while (transfer(READ, 0)) {
        copy(CODE, state.code, sizeof state.code);
        copy(DATA, state.data, sizeof state.data);
        run();
        copy(state.data, DATA, sizeof state.data);
        transfer(WRITE, 1);
    }
    system_call(EXIT, 0, 0, 0, 0);
}

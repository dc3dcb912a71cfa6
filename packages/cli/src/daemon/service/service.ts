/** The service of one home, under systemd or launchd. Each method is safe to repeat. */
export interface Service {
  /** Its unit or its agent. */
  readonly file: string;
  /** When it starts by itself. */
  readonly starts: "at boot" | "at login";
  /** Writes the file and enables it. It starts nothing. */
  install(signal: AbortSignal): Promise<void>;
  /** Ends the service, if it runs, and removes the file. */
  uninstall(signal: AbortSignal): Promise<void>;
  isRunning(signal: AbortSignal): Promise<boolean>;
  start(signal: AbortSignal): Promise<void>;
}

/** Longer than a daemon takes to stop. */
export const STOP_WITHIN_SECONDS = 40;

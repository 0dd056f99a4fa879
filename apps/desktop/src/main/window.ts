import { COMPACT_PATH, COMPACT_SIZE } from "@brimful/protocol";
import {
  BrowserWindow,
  type BrowserWindowConstructorOptions,
  Menu,
  nativeTheme,
  type Session,
  session,
  shell,
  type WebContents,
} from "electron";
import { isOwnPage, isPermitted, isWebLink } from "./page-policy.ts";

const MAIN = { width: 1280, height: 820, minWidth: 720, minHeight: 480 };
const COMPACT = { ...COMPACT_SIZE, minWidth: 280, minHeight: 120, alwaysOnTop: true, fullscreenable: false };

/** Opens the main window, and resolves once its page has loaded. */
export async function openWindow(address: string): Promise<void> {
  const { origin } = new URL(address);
  const pageSession = createSession(origin);
  let compact: BrowserWindow | null = null;

  function createWindow(shape: BrowserWindowConstructorOptions): BrowserWindow {
    const window = new BrowserWindow({
      ...shape,
      title: "Brimful",
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? "#111111" : "#fcfcfc",
      webPreferences: {
        session: pageSession,
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        webviewTag: false,
      },
    });
    confine(window.webContents, origin, showCompact);
    return window;
  }

  // The page may only ask for this window. Its address and its options are decided here.
  function showCompact(): void {
    if (compact) {
      compact.show();
      return;
    }
    compact = createWindow(COMPACT);
    compact.on("closed", () => {
      compact = null;
    });
    compact.loadURL(origin + COMPACT_PATH).catch((error: Error) => console.error(error.message));
  }

  setMenu();
  const window = createWindow(MAIN);
  // The compact view cannot bring the main window back, so it does not outlive it.
  window.on("closed", () => compact?.close());
  await window.loadURL(address).catch((error: unknown) => {
    // The error would repeat the address, code and all.
    if (!window.isDestroyed()) throw new Error("The window could not load its page.", { cause: error });
  });
}

function setMenu(): void {
  const first = process.platform === "darwin" ? "appMenu" : "fileMenu";
  const roles = [first, "editMenu", "viewMenu", "windowMenu"] as const;
  Menu.setApplicationMenu(Menu.buildFromTemplate(roles.map((role) => ({ role }))));
}

function createSession(origin: string): Session {
  // With no `persist:` prefix it lives in memory: the token stays off the disk, and two copies share no lock.
  const pageSession = session.fromPartition("brimful");
  pageSession.setPermissionRequestHandler((_, permission, respond, { requestingUrl }) =>
    respond(isPermitted(permission, requestingUrl, origin)),
  );
  pageSession.setPermissionCheckHandler((_, permission, requester) =>
    isPermitted(permission, requester, origin),
  );
  // The spell checker would fetch its dictionaries from the network.
  pageSession.setSpellCheckerEnabled(false);
  pageSession.setSpellCheckerLanguages([]);
  return pageSession;
}

function confine(contents: WebContents, origin: string, showCompact: () => void): void {
  contents.on("will-frame-navigate", (event) => {
    if (isOwnPage(event.url, origin)) return;
    event.preventDefault();
    if (event.isMainFrame) openLink(event.url);
  });
  contents.on("will-redirect", (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    if (url === origin + COMPACT_PATH) showCompact();
    else openLink(url);
    return { action: "deny" };
  });
}

function openLink(url: string): void {
  if (isWebLink(url)) shell.openExternal(url).catch((error: Error) => console.error(error.message));
}

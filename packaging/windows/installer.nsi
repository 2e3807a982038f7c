; installer.py defines TARGET, VERSION, APP, ICON and SETUP. docs/installation.md lists the options of setup.exe.

Target ${TARGET}
Name "NextDx"
OutFile "${SETUP}"
BrandingText "NextDx ${VERSION}"
ManifestDPIAware true
AllowSkipFiles off
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; so that the two programs, which are nearly the same, take the room of one

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "NextDx"
VIAddVersionKey FileDescription "NextDx setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The NextDx authors"

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\NextDx"
!define WINDOW "$INSTDIR\nextdx-window.exe"
!define STILL_RUNNING 32
!define NEEDS_ADMINISTRATOR 740
!define WRONG_WINDOWS 1150

!define MULTIUSER_EXECUTIONLEVEL Highest
!define MULTIUSER_MUI
!define MULTIUSER_USE_PROGRAMFILES64
!define MULTIUSER_INSTALLMODE_INSTDIR "NextDx"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_KEY "${ENTRY}"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_VALUENAME "InstallLocation"
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_KEY "${ENTRY}"
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_VALUENAME "InstallLocation"
!define MULTIUSER_INSTALLMODE_FUNCTION KeepGivenFolder
!include MultiUser.nsh
!include Integration.nsh
!include x64.nsh

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "NextDx will be removed from this folder. Cases and models are kept."
!insertmacro MULTIUSER_PAGE_INSTALLMODE
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse STATUS TEXT
  MessageBox MB_OK|MB_ICONSTOP "${TEXT}" /SD IDOK
  SetErrorLevel ${STATUS}
  Quit
!macroend

!macro UseAllUsers PREFIX
  Call ${PREFIX}MultiUser.InstallMode.AllUsers
  ${If} $MultiUser.InstallMode != AllUsers
    !insertmacro Refuse ${NEEDS_ADMINISTRATOR} "Only an administrator can change NextDx for all users."
  ${EndIf}
!macroend

; Windows lets nobody write to a program that is running.
!macro RequireClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "NextDx is open. Close it, then retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel ${STILL_RUNNING}
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what setup put there, since people do keep their own files beside a program.
!macro RemoveProgram
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\nextdx.exe"
  Delete "${WINDOW}"
  Delete "$INSTDIR\nextdx.exe"
  RMDir /r "$INSTDIR\nextdx-files"
!macroend

!macro EachFileType ACTION
  !insertmacro ${ACTION} .nextdx model
  !insertmacro ${ACTION} .nextdx-case case
  !insertmacro ${ACTION} .nextdx-project project
  ${NotifyShell_AssocChanged}
!macroend

!macro Register SUFFIX KIND
  WriteRegStr SHCTX "Software\Classes\${SUFFIX}" "" "NextDx.${KIND}"
  WriteRegStr SHCTX "Software\Classes\NextDx.${KIND}" "" "NextDx ${KIND}"
  WriteRegStr SHCTX "Software\Classes\NextDx.${KIND}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr SHCTX "Software\Classes\NextDx.${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
!macroend

!macro Unregister SUFFIX KIND
  DeleteRegKey SHCTX "Software\Classes\${SUFFIX}"
  DeleteRegKey SHCTX "Software\Classes\NextDx.${KIND}"
!macroend

Var GivenFolder

; Each choice of users, on the page as well as by an option, resets the folder.
Function KeepGivenFolder
  ${If} $GivenFolder != ""
    StrCpy $INSTDIR $GivenFolder
  ${EndIf}
FunctionEnd

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastWin10}
    !insertmacro Refuse ${WRONG_WINDOWS} "NextDx needs 64-bit Windows 10 or later."
  ${EndIf}
  SetRegView 64
  StrCpy $GivenFolder $INSTDIR ; from /D=
  !insertmacro MULTIUSER_INIT
  ${GetParameters} $R1
  ${GetOptions} $R1 "/CurrentUser" $R2
  ${IfNot} ${Errors}
    Call MultiUser.InstallMode.CurrentUser
  ${EndIf}
  ${GetOptions} $R1 "/AllUsers" $R2
  ${IfNot} ${Errors}
    !insertmacro UseAllUsers ""
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath $INSTDIR
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\NextDx.lnk" "${WINDOW}"
  !insertmacro EachFileType Register

  WriteRegStr SHCTX "${ENTRY}" DisplayName "NextDx"
  WriteRegStr SHCTX "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${ENTRY}" DisplayIcon "${WINDOW},0"
  WriteRegStr SHCTX "${ENTRY}" Publisher "The NextDx authors"
  WriteRegStr SHCTX "${ENTRY}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  ; Without _?= the uninstaller hands over to a copy of itself, and its caller gets 0 at once, whatever happens.
  WriteRegStr SHCTX "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
  WriteRegDWORD SHCTX "${ENTRY}" NoModify 1
  WriteRegDWORD SHCTX "${ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD SHCTX "${ENTRY}" EstimatedSize $0

  ; Any user may add files under ProgramData, so the machine-wide folder is left to administrators and the system.
  ${If} $MultiUser.InstallMode == AllUsers
  ${AndIfNot} ${FileExists} "$APPDATA\NextDx"
    CreateDirectory "$APPDATA\NextDx\models"
    nsExec::ExecToLog '"$SYSDIR\icacls.exe" "$APPDATA\NextDx" /inheritance:r \
      /grant *S-1-5-32-544:(OI)(CI)F *S-1-5-18:(OI)(CI)F *S-1-5-32-545:(OI)(CI)RX'
    Pop $0
  ${EndIf}
SectionEnd

Function un.onInit
  SetRegView 64
  !insertmacro MULTIUSER_UNINIT
  ReadRegStr $0 HKLM "${ENTRY}" InstallLocation
  ${If} $0 == $INSTDIR
    !insertmacro UseAllUsers un.
  ${Else}
    Call un.MultiUser.InstallMode.CurrentUser
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\NextDx.lnk"
  !insertmacro EachFileType Unregister
  DeleteRegKey SHCTX "${ENTRY}"
SectionEnd

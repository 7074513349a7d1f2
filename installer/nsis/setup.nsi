; NSIS's recipe: for one user, with no administrator.
; windows.py gives TITLE, COMMAND, VERSION, NUMBERS, KILOBYTES, EVERY_FILE, FILES, ICON and PRODUCT.

Unicode true
; Debian's NSIS can make a 64-bit installer, which Wine runs with no 32-bit libraries.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include WordFunc.nsh
!include x64.nsh

; Never change ID: an upgrade finds the earlier copy by it.
!define ID "EnsembleWorkbench"
!define IN_APPS "Software\Microsoft\Windows\CurrentVersion\Uninstall\${ID}"
!define CLASSES "Software\Classes"
!define PROGRAM "$INSTDIR\${TITLE}.exe"
!define UNINSTALLER "$INSTDIR\uninstall.exe"

!include files.nsh
!include entries.nsh

Name "${TITLE}"
OutFile "${PRODUCT}"
BrandingText "${TITLE} ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\${TITLE}"
InstallDirRegKey HKCU "${IN_APPS}" InstallLocation
AllowSkipFiles off

VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName "${TITLE}"
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "${TITLE} installer"
VIAddVersionKey LegalCopyright "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfInstalled
!define MUI_DIRECTORYPAGE_TEXT_TOP "${TITLE} will be installed in this folder, for you alone. \
  It needs no administrator and no network."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_TEXT "${TITLE} is installed. You will find it in the Start menu."
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${TITLE} and its settings will be removed. Your tables, \
  projects, models and reports will stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} 17763 ; Qt's oldest
    MessageBox MB_ICONSTOP "${TITLE} needs 64-bit Windows 10 (version 1809) or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function SkipIfInstalled
  ${If} ${FileExists} "$INSTDIR\${LIST}"
    Abort
  ${EndIf}
FunctionEnd

Section
  Call WaitUntilClosed
  Call RollBack ; an attempt that a power cut ended
  ; The earlier version stays whole until all of this one is on the disk.
  SetOutPath "${WORK}\new"
  File /r "${EVERY_FILE}"
  File "/oname=${LIST}" "${FILES}"
  WriteUninstaller "${WORK}\new\uninstall.exe"
  ; Also where the shortcut starts, so that nothing is saved among the program's files.
  SetOutPath $DOCUMENTS
  Call WaitUntilClosed
  Call SetOldFilesAside
  Call MoveNewFilesIn
  Call Commit
  Call AddEntries
SectionEnd

Function .onInstFailed
  Call RollBack
FunctionEnd

Section Uninstall
  Call un.WaitUntilClosed
  Call un.RollBack
  Call un.SetOldFilesAside
  Call un.Commit
  RMDir $INSTDIR
  ReadRegStr $0 HKCU "${IN_APPS}" InstallLocation
  Call un.LeavePath
  ${If} $0 == $INSTDIR ; Otherwise they belong to a later copy, in another folder.
    Call un.RemoveEntries
    Call un.RemoveSettings
  ${EndIf}
SectionEnd

Function un.onUninstFailed
  Call un.RollBack
FunctionEnd

; Recovered runs and the pieces of studies hold the user's data, so they stay.
Function un.RemoveSettings
  RMDir /r "$LOCALAPPDATA\${COMMAND}\Cache"
  RMDir /r "$LOCALAPPDATA\${COMMAND}\Logs"
  RMDir "$LOCALAPPDATA\${COMMAND}\recovery"
  RMDir "$LOCALAPPDATA\${COMMAND}\studies"
  RMDir "$LOCALAPPDATA\${COMMAND}"
  Delete "$APPDATA\${COMMAND}\window.ini"
  RMDir "$APPDATA\${COMMAND}"
FunctionEnd
